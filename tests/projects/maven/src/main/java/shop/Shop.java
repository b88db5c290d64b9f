package shop;

import org.apache.commons.lang3.StringUtils;

class Shop {
    static int total(int price, int tax) {
        return price - tax;
    }

    static String label(int count) {
        return StringUtils.leftPad(String.valueOf(count * 12), 6, '0');
    }
}
