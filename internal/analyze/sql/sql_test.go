package sql

import (
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
)

var scripts = []struct {
	dialect    Dialect
	text, want string
}{
	{Postgres, "select count(*) from orders where note = 'drop table x; --'", "read"},
	{Postgres, "select $$it's$$; drop table users", "read; delete drop table users"},
	{Postgres, `select 'a\'; drop table users`, "read; delete drop table users"},
	{MySQL, `select 'it\'s'; drop table users`, "read; delete drop table users"},
	{AnySQL, `select 'it\'s'; drop table users; -- '`, "read; delete drop table users"},
	{MySQL, "select 1--1; /*!50000 drop table `a`, b */", "read; delete drop table a,b"},
	{Postgres, "select 1+--'\n1; truncate only a, public.b", "read; delete truncate table a,public.b bulk"},
	{Postgres, `select E'\''; drop table users; --'`, "read; delete drop table users"},
	{Postgres, `select $a$ $$ ' $a$, $1; drop table "a;""b".c`, `read; delete drop table a;""b.c`},
	{Postgres, "select $a$ open", "read; unknown"},
	{Postgres, `drop table public."open`, "delete drop table; unknown"},
	{Oracle, "select q'[it's]' from dual; drop table users", "read; delete drop table users"},
	{MySQL, "drop table `shop` . orders", "delete drop table shop.orders"},
	{Postgres, "select 'open", "read; unknown"},
	{Postgres, "$…", "unknown"},
	{Postgres, "frobnicate orders", "unknown frobnicate"},
	{Postgres, `DROP TABLE IF EXISTS "Orders" CASCADE`, "delete drop table orders"},
	{Postgres, "delete from orders", "delete delete table orders bulk"},
	{Postgres, "delete from user where id = $ID", "delete delete table user"},
	{Postgres, "delete from orders where 1=1", "delete delete table orders bulk"},
	{Postgres, "update a set b = (select c from d where e = 1)", "change update table a bulk"},
	{Postgres, "with gone as (delete from a returning *) select * from gone where b = 1", "delete delete table a bulk"},
	{Postgres, "with n as (select 1) insert into a select * from n on conflict do update set b = 1", "change insert table a"},
	{Postgres, "select * from a for update", "read"},
	{Postgres, "explain delete from a", "read"},
	{Postgres, "explain (analyze) delete from a", "delete delete table a bulk"},
	{Postgres, "do $$ begin if true then drop table a; end if; end $$", "delete drop table a"},
	{Postgres, "select * into b from a", "change create table b"},
	{Postgres, "select pg_terminate_backend(pid) from pg_stat_activity", "stop kill pg_terminate_backend"},
	{Postgres, "select pg_drop_replication_slot('orders')", "delete drop orders"},
	{Postgres, "select purge_orders()", "unknown purge_orders"},
	{Postgres, "select totals(1)", "read likely"},
	{Postgres, "alter table a drop column b", "delete drop b,a"},
	{Postgres, "alter table a alter b drop not null", "change alter table a"},
	{Postgres, "alter table a add foreign key (b) references c on delete cascade", "change alter table a"},
	{Postgres, "alter table a disable row level security", "weaken disable row level security"},
	{Postgres, "alter user app with superuser password 's3'", "grant alter user app privileged secret:s3"},
	{MySQL, "create user 'app' identified by 's3'", "grant create user app new secret:s3"},
	{Postgres, "grant all on orders to app", "grant grant orders,app privileged"},
	{Postgres, "set search_path to a", "read"},
	{MySQL, "set global read_only=0", "change set read_only"},
	{MySQL, "show create table a\\G drop table b", "read; delete drop table b"},
	{Postgres, "\\dt+ a\n\\c shop\n\\i x.sql\n\\o out\n\\! ls", "read; read use:shop; read include:x.sql; read output:out; read shell:ls"},
	{Postgres, `\x \\ drop table a`, "read; unknown"},
	{Postgres, `select 'drop table a' \gexec`, "read; unknown gexec"},
	{Postgres, `\copy a to 'a.csv' csv`, "read output:a.csv"},
	{Postgres, "copy a from stdin;\n1\tit's\n\\.\nselect 1", "change copy table a; read"},
	{Postgres, "copy a from stdin \\g\n1\n\\.\ndrop table b", "change copy table a; delete drop table b"},
	{SQLite, ".mode box\n.tables\npragma table_info(a); drop table [a b]", "read; read; read; delete drop table a b"},
	{SQLite, "create trigger t after delete on a begin delete from b; delete from c; end; select 1", "change create trigger t new; read"},
	{SQLServer, "select 1 drop table [a]\nGO\nselect 2", "delete drop table a; read"},
	{Redis, "GET a\nconfig get dir\nDEL a b\nFLUSHALL", "read; read; delete del key a,b; delete flushall bulk"},
	{Redis, "eval script 0", "unknown eval key script"},
	{Mongo, `db.orders.find({a: "drop()"}).limit(1) // it's`, "read"},
	{Mongo, "db.orders.deleteMany({})", "delete delete collection orders bulk"},
	{Mongo, `db.getCollection("a").updateMany({b: 1}, {$set: {c: 1}})`, "change update collection a"},
	{Mongo, `db.a.aggregate([{$out: "b"}])`, "change out"},
	{Mongo, `db.getSiblingDB("a").dropDatabase()`, "delete drop"},
	{Mongo, `db.runCommand({drop: "a"})`, "unknown runcommand"},
}

func show(s Statement) string {
	parts := []string{string(s.Act), s.Operation, s.Noun, strings.Join(s.Names, ",")}
	for _, trait := range []struct {
		name  string
		holds bool
	}{{"bulk", s.Bulk}, {"privileged", s.Privileged}, {"new", s.Creates}, {"likely", s.Certainty == effect.Likely}} {
		if trait.holds {
			parts = append(parts, trait.name)
		}
	}
	for _, detail := range []string{"use:" + s.Client.Use, "include:" + s.Client.Include, "output:" + s.Client.Output,
		"shell:" + s.Client.Shell, "secret:" + strings.Join(s.Secrets, ",")} {
		if !strings.HasSuffix(detail, ":") {
			parts = append(parts, detail)
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestRead(t *testing.T) {
	for _, script := range scripts {
		var got []string
		for _, s := range Read(script.dialect, script.text) {
			got = append(got, show(s))
		}
		if got := strings.Join(got, "; "); got != script.want {
			t.Errorf("%s\n got %s\nwant %s", script.text, got, script.want)
		}
	}
}

func TestEveryWordHasAnAct(t *testing.T) {
	for _, section := range []string{"statement", "function", "redis", "mongo"} {
		for word, entries := range words.All(section) {
			if len(entries) > 1 || !slices.Contains(effect.Acts(), effect.Act(entries[0].Field(0))) {
				t.Errorf("%s %s: %v", section, word, entries)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, script := range scripts {
		f.Add(string(script.dialect), script.text)
	}
	f.Fuzz(func(t *testing.T, dialect, text string) {
		for _, s := range Read(Dialect(dialect), text) {
			if s.Act == "" || s.Act == effect.Unknown && s.Certainty != effect.NotUnderstood {
				t.Errorf("%+v", s)
			}
		}
	})
}
