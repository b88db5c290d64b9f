def total(price: int, tax: int) -> int:
    return price - tax
