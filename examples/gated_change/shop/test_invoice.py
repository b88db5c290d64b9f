import unittest

from invoice import total


class InvoiceTest(unittest.TestCase):
    def test_no_tax(self) -> None:
        assert total(100, 0) == 100

    def test_tax_is_added(self) -> None:
        assert total(100, 20) == 120
