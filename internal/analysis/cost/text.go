package cost

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func dollars(usd float64) string { return message.NewPrinter(language.English).Sprintf("$%.2f", usd) }

func (r Range) String() string {
	if r.Least == r.Most {
		return dollars(r.Least)
	}
	return dollars(r.Least) + " to " + dollars(r.Most)
}

// Source says whose prices they are, and of when.
func (e Estimate) Source() string {
	if e.Oldest == e.Newest {
		return fmt.Sprintf("on-demand prices of %s, of %s", e.Region, e.Newest)
	}
	return fmt.Sprintf("on-demand prices of %s, of %s to %s", e.Region, e.Oldest, e.Newest)
}

// String is the whole bill.
func (e Estimate) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(first, second, least, most string) {
		fmt.Fprintf(table, "%s\t%s\t%12s\t%12s\n", first, second, least, most)
	}
	sum := func(name string, r Range, partial bool) {
		remark := ""
		if partial {
			remark = "without what has no price"
		}
		row(name, remark, dollars(r.Least), dollars(r.Most))
	}
	row(fmt.Sprintf("a month of %d hours", hoursInAMonth), "", "at least", "at most")
	for i, item := range e.Items {
		if i == 0 || item.Stack != e.Items[i-1].Stack {
			sum(item.Stack, e.Stacks[item.Stack], slices.ContainsFunc(e.Unpriced, func(other Item) bool { return other.Stack == item.Stack }))
		}
		least := dollars(item.Monthly.Least)
		if item.Spot {
			least = strings.TrimPrefix(least+" + Spot", dollars(0)+" + ")
		}
		row("  "+item.Place, item.What, least, dollars(item.Monthly.Most))
	}
	sum("total", e.Total, len(e.Unpriced) > 0)
	table.Flush()
	list := func(heading string, items []Item) {
		if len(items) > 0 {
			fmt.Fprintf(&text, "\n%s\n", heading)
		}
		for _, item := range items {
			fmt.Fprintf(&text, "  %s: %s\n", item.Place, item.What)
		}
	}
	list("Billed too, at a price that is not known here:", e.Unpriced)
	list("Billed too, by use:", e.ByUse)
	if e.Newest != "" {
		fmt.Fprintf(&text, "\nThese are %s, before discounts and tax.\n", e.Source())
	}
	for _, warning := range e.Warnings {
		fmt.Fprintf(&text, "warning: %s\n", warning)
	}
	return text.String()
}

// Difference is what a deploy does to the bill.
type Difference struct {
	Before Range  `json:"before"`
	After  Range  `json:"after"`
	Source string `json:"source"`
	// Unpriced lists what the deploy adds or changes that has no price.
	Unpriced []Item   `json:"unpriced"`
	Warnings []string `json:"warnings"`
}

// Between compares what is deployed with what would be.
func Between(before, after Estimate) Difference {
	return Difference{
		Before: before.Total, After: after.Total, Source: after.Source(), Warnings: after.Warnings,
		Unpriced: slices.DeleteFunc(slices.Clone(after.Unpriced), func(item Item) bool { return slices.Contains(before.Unpriced, item) }),
	}
}

// Lines say it in sentences.
func (d Difference) Lines() []string {
	signed := func(usd float64) string {
		if usd < 0 {
			return "-" + dollars(math.Abs(usd))
		}
		return "+" + dollars(usd)
	}
	change := "as now"
	if d.Before != d.After {
		change = fmt.Sprintf("which is %s at least and %s at most", signed(d.After.Least-d.Before.Least), signed(d.After.Most-d.Before.Most))
	}
	lines := []string{fmt.Sprintf("%s a month, %s", d.After, change), "by the " + d.Source + "; `drydock cost` lists what that leaves out"}
	for _, item := range d.Unpriced {
		lines = append(lines, fmt.Sprintf("new, with no price here: %s: %s", item.Place, item.What))
	}
	for _, warning := range d.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	return lines
}
