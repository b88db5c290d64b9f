#[test]
fn total() {
    assert_eq!(shop::total(10, 2), 12);
}

#[test]
fn label() {
    assert_eq!(shop::label(100), "1200");
}
