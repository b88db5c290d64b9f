package shop

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(10, 2); got != 12 {
		t.Errorf("got %d", got)
	}
}

func TestLabel(t *testing.T) {
	if got := Label(100); got != "1,200" {
		t.Errorf("got %s", got)
	}
}
