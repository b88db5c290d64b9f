import ms from "ms";

export const total = (price: number, tax: number) => price - tax;

export const label = (count: number) => ms(count * 12);
