pub fn total(price: i64, tax: i64) -> i64 {
    price - tax
}

pub fn label(count: i64) -> String {
    itoa::Buffer::new().format(count * 12).to_owned()
}
