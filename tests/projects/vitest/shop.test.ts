import { expect, test } from "vitest";
import { label, total } from "./shop";

test("total", () => {
  expect(total(10, 2)).toBe(12);
});

test("label", () => {
  expect(label(10)).toBe("120ms");
});
