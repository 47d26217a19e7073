// Package cost works out what stacks cost in a month, at least and at most. What it cannot price it lists, and never counts as nothing.
package cost

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Range is dollars in a month.
type Range struct {
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

func (r Range) plus(other Range) Range {
	return Range{cents(r.Least + other.Least), cents(r.Most + other.Most)}
}

func cents(usd float64) float64 { return math.Round(usd*100) / 100 }

// Item is one line of a bill.
type Item struct {
	Stack string `json:"stack"`
	// Place is where in drydock.yaml it comes from.
	Place string `json:"place"`
	What  string `json:"what"`
	// Monthly is nil for what has no price, or depends on use.
	Monthly *Range `json:"monthly,omitempty"`
	// Spot says that the least leaves out machines whose price moves.
	Spot bool `json:"spot,omitempty"`
}

// Estimate is the cost of a platform.
type Estimate struct {
	// Region is that of the prices, and Oldest and Newest are their dates.
	Region string `json:"pricesRegion"`
	Oldest string `json:"oldestPrice"`
	Newest string `json:"newestPrice"`
	// Total and Stacks sum Items, and so leave out Unpriced and ByUse.
	Total    Range            `json:"total"`
	Stacks   map[string]Range `json:"stacks"`
	Items    []Item           `json:"items"`
	Unpriced []Item           `json:"unpriced"`
	ByUse    []Item           `json:"byUse"`
	Warnings []string         `json:"warnings"`
}

// pricers holds, by type, what bills a resource. Each file of this package adds its own.
var pricers = map[string]func(*bill){}

// bill is an estimate while one of its resources is priced.
type bill struct {
	*Estimate
	prices Prices
	// today and soon are dates, half a year apart.
	today, soon string
	stacks      []Stack
	stack       string
	resource    tfstate.Resource
}

// Of prices stacks on a day, with the prices of a region.
func Of(stacks []Stack, prices Prices, region string, now time.Time) Estimate {
	e := Estimate{Region: region, Stacks: map[string]Range{}, Items: []Item{}, Unpriced: []Item{}, ByUse: []Item{}, Warnings: []string{}}
	b := &bill{Estimate: &e, prices: prices, stacks: stacks}
	b.today, b.soon = now.UTC().Format(time.DateOnly), now.UTC().AddDate(0, 6, 0).Format(time.DateOnly)
	for _, stack := range stacks {
		b.stack = stack.Name
		for _, b.resource = range stack.Resources {
			if price, billed := pricers[b.resource.Type]; billed {
				price(b)
			} else if strings.HasPrefix(b.resource.Type, "aws_") && !free.MatchString(b.resource.Type) {
				b.unpriced(b.resource.Type)
			}
		}
		if stack.Modules {
			e.Unpriced = append(e.Unpriced, Item{Stack: stack.Name, Place: "modules." + stack.Name, What: "all that the module makes"})
		}
	}
	b.warnOfEndpoints()
	for i, item := range e.Items {
		*e.Items[i].Monthly = item.Monthly.plus(Range{})
		e.Total, e.Stacks[item.Stack] = e.Total.plus(*item.Monthly), e.Stacks[item.Stack].plus(*item.Monthly)
	}
	return e
}

func (b *bill) item(what string) Item {
	return Item{Stack: b.stack, Place: place.Of(b.stack, b.resource.Address()), What: what}
}

func (b *bill) price(product Product) (usd float64, known bool) {
	price, known := b.prices(product)
	if known {
		b.Oldest, b.Newest = min(cmp.Or(b.Oldest, price.Date), price.Date), max(b.Newest, price.Date)
	}
	return price.USD, known
}

// add joins an item to a like one of the same place.
func (b *bill) add(item Item, monthly Range) {
	if i := slices.IndexFunc(b.Items, func(other Item) bool { other.Monthly = nil; return other == item }); i >= 0 {
		b.Items[i].Monthly.Least += monthly.Least
		b.Items[i].Monthly.Most += monthly.Most
		return
	}
	item.Monthly = &monthly
	b.Items = append(b.Items, item)
}

// charge bills between two quantities of a product's unit.
func (b *bill) charge(what string, product Product, least, most float64) {
	if most <= 0 {
		return
	}
	if usd, known := b.price(product); known {
		b.add(b.item(what), Range{usd * least, usd * most})
	} else {
		b.unpriced(what)
	}
}

func (b *bill) hourly(what string, product Product, count int) {
	b.charge(what, product, float64(count*hoursInAMonth), float64(count*hoursInAMonth))
}

func (b *bill) unpriced(what string) { b.Unpriced = withOnce(b.Unpriced, b.item(what)) }

func (b *bill) byUse(what string) { b.ByUse = withOnce(b.ByUse, b.item(what)) }

func (b *bill) warn(format string, args ...any) {
	b.Warnings = withOnce(b.Warnings, b.item("").Place+": "+fmt.Sprintf(format, args...))
}

func withOnce[T comparable](all []T, one T) []T {
	if slices.Contains(all, one) {
		return all
	}
	return append(all, one)
}

// all returns the resources of a type in every stack.
func (b *bill) all(kind string) (found []tfstate.Resource) {
	for _, stack := range b.stacks {
		found = append(found, tfstate.State{Resources: stack.Resources}.Of(kind)...)
	}
	return found
}

func (b *bill) find(kind, id string) (tfstate.Resource, bool) {
	for _, r := range b.all(kind) {
		if r.Text("id") == id {
			return r, true
		}
	}
	return tfstate.Resource{}, false
}
