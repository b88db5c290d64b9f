from shop import label, total


def test_total():
    assert total(10, 2) == 12


def test_label():
    assert label(100) == "1,200"
