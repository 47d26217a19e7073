package eksfacts

// Support gives the last days of a version's standard and extended support, like 2027-03-27. The
// first is empty once it has passed, and the second if it is unannounced.
type Support struct{ Standard, Extended string }

var support = map[int]Support{
	30: {Extended: "2026-07-23"},
	31: {Extended: "2026-11-26"},
	32: {Extended: "2027-03-23"},
	33: {Extended: "2027-07-29"},
	34: {Extended: "2027-12-02"},
	35: {"2027-03-27", "2028-03-27"},
	36: {"2027-08-02", "2028-08-02"},
	37: {Standard: "2027-12-01"},
}

// SupportOf returns the dates of a minor version, or none for one that is not known.
func SupportOf(minor int) Support { return support[minor] }
