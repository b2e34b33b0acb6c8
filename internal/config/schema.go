package config

import (
	"fmt"
	"reflect"
	"strings"
)

func tagOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return name
}

// field returns the setting that a dotted key names, or the zero Value. For a key within a map it returns the map.
func (c *Config) field(key string) reflect.Value {
	value := reflect.ValueOf(c).Elem()
	for part := range strings.SplitSeq(key, ".") {
		if value.Kind() == reflect.Map {
			break
		}
		if value.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		value = fieldTagged(value, part)
	}
	return value
}

func fieldTagged(table reflect.Value, name string) reflect.Value {
	for field, value := range table.Fields() {
		if tagOf(field) == name {
			return value
		}
	}
	return reflect.Value{}
}

// knownKeys lists every table and key below a type.
func knownKeys(prefix string, table reflect.Type) []string {
	var keys []string
	for field := range table.Fields() {
		if name := tagOf(field); name != "" && name != "-" {
			keys = append(keys, prefix+name)
			if field.Type.Kind() == reflect.Struct {
				keys = append(keys, knownKeys(prefix+name+".", field.Type)...)
			}
		}
	}
	return keys
}

// describe says how to write a key's value. It is empty for an unknown key.
func describe(key string) string {
	switch new(Config).field(key).Kind() {
	case reflect.Invalid:
		return ""
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Slice:
		return `a list of texts, as in ["one", "two"]`
	case reflect.Struct:
		return "[" + key + "] on a line of its own, and its keys below"
	case reflect.Map:
		table, _, _ := strings.Cut(key, ".")
		return `"name" = "text" under [` + table + "], with quotes around both"
	}
	return "a whole number, without quotes"
}

// suggestKey says what to write in place of an unknown key.
func suggestKey(key string) string {
	keys := knownKeys("", reflect.TypeFor[Config]())
	table, name := splitKey(key)
	if name == "api_key" {
		return "keep the key in an environment variable, and name that in api_key_env"
	}
	if table == "" && name == "permissions" || table == "permissions" {
		return "did you mean [rules]?"
	}
	var siblings, elsewhere []string
	for _, known := range keys {
		switch knownTable, knownName := splitKey(known); {
		case knownTable == table:
			siblings = append(siblings, knownName)
		case knownName == name && knownTable == "":
			elsewhere = append(elsewhere, "above the first table")
		case knownName == name:
			elsewhere = append(elsewhere, "under ["+knownTable+"]")
		}
	}
	if len(elsewhere) > 0 {
		return "did you mean to put it " + strings.Join(elsewhere, " or ") + "?"
	}
	if near := nearest(name, siblings); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(siblings) > 0 {
		return "use " + oneOf(siblings)
	}
	if near := nearest(key, keys); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "remove it"
}

func splitKey(key string) (table, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}

func oneOf(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// nearest returns the choice that a word is most likely a slip for, if there is one.
func nearest(word string, choices []string) string {
	best, least := "", min(len(word)/2, 3)+1
	for _, choice := range choices {
		if len(word) > 2*len(choice) {
			continue
		}
		distance := editDistance(strings.ToLower(word), choice)
		if distance < least || distance == least && best != "" && len(choice) == len(word) {
			best, least = choice, distance
		}
	}
	return best
}

// editDistance counts two swapped letters as one edit.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
