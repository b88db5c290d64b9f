import humanize


def total(price, tax):
    return price - tax


def label(count):
    return humanize.intcomma(count * 12)
