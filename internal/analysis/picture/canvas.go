package picture

import (
	"fmt"
	"strconv"

	"github.com/beevik/etree"
)

type colour struct{ fill, line string }

const ink, faint = "#1f2933", "#616e7c"

var (
	colours = map[kind]colour{
		controlPlane: {"#e6defa", "#7857c8"},
		compute:      {"#dbeafe", "#3572c6"},
		storage:      {"#d9f2e0", "#2f8f52"},
		gateway:      {"#fdeccb", "#b9790c"},
	}
	paper    = colour{"#ffffff", "#9aa5b1"}
	backdrop = colour{"#f3f5f7", "#d5dbe1"}
)

// canvas is an SVG document that grows to hold what is drawn.
type canvas struct {
	document      *etree.Document
	root          *etree.Element
	width, height int
}

func newCanvas() *canvas {
	c := &canvas{document: etree.NewDocument()}
	c.root = c.document.CreateElement("svg")
	c.root.CreateAttr("xmlns", "http://www.w3.org/2000/svg")
	c.root.CreateAttr("font-family", "Helvetica, Arial, sans-serif")
	c.add("rect", "width", "100%", "height", "100%", "fill", paper.fill)
	return c
}

func (c *canvas) add(tag string, attributes ...string) *etree.Element {
	element := c.root.CreateElement(tag)
	for i := 0; i < len(attributes); i += 2 {
		element.CreateAttr(attributes[i], attributes[i+1])
	}
	return element
}

var number = strconv.Itoa

func (c *canvas) box(x, y, width, height int, in colour) {
	c.add("rect", "x", number(x), "y", number(y), "width", number(width), "height", number(height), "rx", "5", "fill", in.fill, "stroke", in.line)
	c.width, c.height = max(c.width, x+width), max(c.height, y+height)
}

type style struct {
	size                   int
	colour, anchor, weight string
}

var (
	heading = style{14, ink, "start", "bold"}
	name    = style{12, ink, "middle", "bold"}
	plain   = style{11, ink, "middle", "normal"}
	note    = style{11, faint, "middle", "normal"}
)

// text writes a line that is cut to fit a width, going by an average letter.
func (c *canvas) text(x, y, room int, s style, line string) {
	letters := []rune(line)
	if most := room * 7 / (s.size * 4); len(letters) > most {
		letters = append(letters[:most-1], '…')
	}
	c.add("text", "x", number(x), "y", number(y), "font-size", number(s.size), "fill", s.colour, "text-anchor", s.anchor, "font-weight", s.weight).SetText(string(letters))
}

// arrow runs from left to right. It turns only near its end, so that it passes no box on the way.
func (c *canvas) arrow(fromX, fromY, toX, toY, turn int) {
	bend := toX - turn/2
	c.add("path", "d", fmt.Sprintf("M%d %dH%dC%d %d %d %d %d %d", fromX, fromY, toX-turn, bend, fromY, bend, toY, toX-6, toY), "fill", "none", "stroke", faint)
	c.add("path", "d", fmt.Sprintf("M%d %dl-7 -4v8z", toX, toY), "fill", faint)
}

func (c *canvas) finish(margin int) (string, error) {
	c.root.CreateAttr("width", number(c.width+margin))
	c.root.CreateAttr("height", number(c.height+margin))
	c.root.CreateAttr("viewBox", fmt.Sprintf("0 0 %d %d", c.width+margin, c.height+margin))
	c.document.Indent(1)
	return c.document.WriteToString()
}
