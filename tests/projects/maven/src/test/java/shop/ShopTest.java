package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ShopTest {
    @Test
    void total() {
        assertEquals(12, Shop.total(10, 2));
    }

    @Test
    void label() {
        assertEquals("001200", Shop.label(100));
    }
}
