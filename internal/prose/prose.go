// Package prose puts lists into sentences.
package prose

import (
	"fmt"
	"strings"
)

// List joins at least one item: "a", "a and b", "a, b, c and 7 more".
// It names some number of them and counts the rest, unless only one is left.
func List(items []string, named int) string {
	switch last := len(items) - 1; {
	case last == 0:
		return items[0]
	case last <= named:
		return strings.Join(items[:last], ", ") + " and " + items[last]
	default:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:named], ", "), len(items)-named)
	}
}
