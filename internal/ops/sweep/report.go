package sweep

import (
	"context"
	"fmt"
	"strings"
	"unicode"
)

func (t thing) String() string {
	text := t.kind + " " + t.id
	if t.note != "" {
		text += " (" + t.note + ")"
	}
	// Tags and descriptions are anyone's text, and must not steer the terminal.
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func lines(things []thing) string {
	var text strings.Builder
	for _, item := range things {
		fmt.Fprintf(&text, "  %s\n", item)
	}
	return text.String()
}

func (s *Sweeper) section(heading string, things []thing) {
	if len(things) > 0 {
		fmt.Fprintf(s.Out, "%s:\n%s", heading, lines(things))
	}
}

// reportUntouched names what a sweep never deletes.
func (s *Sweeper) reportUntouched(ctx context.Context, v verdict) {
	s.section("AWS has yet to release these", v.fading)
	s.section("Not swept. The VPC cannot be deleted until their owners remove these", v.others)
	data, err := s.data(ctx)
	s.section("Never swept, and billed until you delete them", data)
	if err != nil {
		fmt.Fprintln(s.Out, "warning: cannot list the cluster's volumes and snapshots:", err)
	}
}
