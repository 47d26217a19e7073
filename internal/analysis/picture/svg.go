package picture

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

const (
	margin, gap           = 16, 8
	zoneWidth, portsWidth = 176, 70
	rowHeight, partHeight = 42, 36
	tierHeading           = 24
)

// SVG draws zones as columns, and each part as a bar across its zones. Who may
// reach whom is a table beside the bars: as arrows it would be a tangle.
func (p *Picture) SVG() (string, error) {
	c := newCanvas()
	for _, n := range p.networks {
		n.draw(c, c.height+margin)
	}
	drawSteps(c, p.steps, c.height+margin)
	return c.finish(margin)
}

func (n *network) draw(c *canvas, top int) {
	const header = 58
	width := max(len(n.zones), 1)*(zoneWidth+gap) + gap
	height := header + len(n.tiers)*(tierHeading+gap) + len(n.parts)*rowHeight
	c.box(margin, top, width, height, paper)
	c.text(margin+gap, top+22, width-2*gap, heading, n.title)
	left := func(zone string) int { return margin + gap + slices.Index(n.zones, zone)*(zoneWidth+gap) }
	for _, zone := range n.zones {
		c.text(left(zone)+zoneWidth/2, top+header-gap, zoneWidth, name, zone)
	}
	rows := map[*part]int{}
	y := top + header
	for _, t := range n.tiers {
		for _, zone := range n.zones {
			if len(t.subnets[zone]) > 0 || len(t.subnets) == 0 {
				c.box(left(zone), y, zoneWidth, tierHeading+len(t.parts)*rowHeight, backdrop)
				c.text(left(zone)+zoneWidth/2, y+16, zoneWidth, note, t.name+" "+strings.Join(t.subnets[zone], ", "))
			}
		}
		y += tierHeading
		for _, part := range t.parts {
			for _, run := range n.runsOf(part) {
				x, span := left(run[0])+gap, len(run)*(zoneWidth+gap)-3*gap
				c.box(x, y, span, partHeight, colours[part.kind])
				c.text(x+span/2, y+15, span, name, part.name)
				c.text(x+span/2, y+29, span, plain, part.detail)
			}
			rows[part] = y
			y += rowHeight
		}
		y += gap
	}
	n.drawPorts(c, margin+width+gap, top, rows)
}

// runsOf splits a part's zones into neighbours.
func (n *network) runsOf(part *part) [][]string {
	var runs [][]string
	for i, zone := range n.zones {
		switch {
		case !slices.Contains(part.zones, zone):
		case i > 0 && slices.Contains(part.zones, n.zones[i-1]):
			runs[len(runs)-1] = append(runs[len(runs)-1], zone)
		default:
			runs = append(runs, []string{zone})
		}
	}
	return runs
}

func (n *network) drawPorts(c *canvas, left, top int, rows map[*part]int) {
	callers := topology.Where(n.parts, func(from *part) bool { return len(from.reaches) > 0 })
	called := topology.Where(n.parts, func(to *part) bool {
		return slices.ContainsFunc(callers, func(from *part) bool { return from.reaches[to] != "" })
	})
	if len(called) == 0 {
		return
	}
	const titleRoom = 320
	c.text(left, top+22, titleRoom, heading, "Ports on which each row may reach")
	c.width = max(c.width, left+titleRoom-60)
	for i, to := range called {
		x := left + i*(portsWidth+4)
		cell := func(y int, in colour, s style, lines []string) {
			c.box(x, y, portsWidth, partHeight, in)
			if len(lines) > 2 {
				lines = []string{lines[0], strings.Join(lines[1:], " ")}
			}
			for j, line := range lines {
				c.text(x+portsWidth/2, y+29-7*len(lines)+14*j, portsWidth, s, line)
			}
		}
		cell(top+34, colours[to.kind], plain, strings.Fields(to.name))
		for _, from := range callers {
			if ports := from.reaches[to]; ports != "" {
				cell(rows[from], paper, plain, strings.Split(ports, ", "))
			} else {
				cell(rows[from], colour{backdrop.fill, "none"}, note, nil)
			}
		}
	}
}

func drawSteps(c *canvas, steps [][]stack, top int) {
	const width, height, apart, lane = 104, 28, 56, 38
	c.text(margin, top+16, 200, heading, "Order of stacks")
	type spot struct{ step, lane int }
	spots, taken := map[string]spot{}, map[spot]bool{}
	x := func(s spot) int { return margin + s.step*(width+apart) }
	y := func(s spot) int { return top + 28 + s.lane*lane }
	lastNeeded := map[string]int{}
	for i, step := range steps {
		for _, s := range step {
			for _, earlier := range s.after {
				lastNeeded[earlier] = i
			}
		}
	}
	for i, step := range steps {
		// A stack keeps its lane free for as long as an arrow runs from it. Each sits level with what it follows, if it can.
		level := func(s stack) int {
			if len(s.after) == 0 {
				return 0
			}
			return spots[slices.MinFunc(s.after, func(a, b string) int { return spots[a].lane - spots[b].lane })].lane
		}
		for _, s := range slices.SortedStableFunc(slices.Values(step), func(a, b stack) int { return level(a) - level(b) }) {
			at := spot{i, level(s)}
			for taken[at] {
				at.lane++
			}
			for held := i; held < max(lastNeeded[s.name], i+1); held++ {
				taken[spot{held, at.lane}] = true
			}
			spots[s.name] = at
			c.box(x(at), y(at), width, height, colour{backdrop.fill, paper.line})
			c.text(x(at)+width/2, y(at)+18, width, name, s.name)
			for _, earlier := range s.after {
				c.arrow(x(spots[earlier])+width, y(spots[earlier])+height/2, x(at), y(at)+height/2, apart)
			}
		}
	}
}
