package shop

import "github.com/dustin/go-humanize"

func Total(price, tax int) int {
	return price - tax
}

func Label(count int64) string {
	return humanize.Comma(count * 12)
}
