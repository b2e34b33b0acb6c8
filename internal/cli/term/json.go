package term

import "github.com/gardefou/gardefou/internal/plainjson"

// JSON writes value on one line, with whatever a terminal would act on escaped.
func (p *Printer) JSON(value any) error {
	line, err := plainjson.Line(value)
	if err != nil {
		return err
	}
	p.write(string(line))
	return p.err
}
