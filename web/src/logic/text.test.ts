/** Other people's text, wherever it leaves the page. */
import { expect, test } from "vitest";
import { csv } from "./csv";
import { idAfter, posterPath, webAddress } from "./links";
import { notificationFor } from "./notification";

test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"])("%j is not a formula in a spreadsheet", (text) => {
  expect(csv([[text]])).toBe(`\uFEFF"'${text}"\r\n`);
});

test("quotes, commas and line breaks stay in their cell, and numbers stay numbers", () => {
  expect(csv([['Joe\'s "Bar",\nupstairs', -1, null]])).toBe('\uFEFF"Joe\'s ""Bar"",\nupstairs",-1,\r\n');
});

test.each(["javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,x", "no address"])(
  "%j is no link",
  (text) => {
    expect(webAddress(text)).toBeNull();
  },
);

test.each(["node/1", "a b?c#d", "100%", "牛车水"])("the place %j survives its poster's address", (id) => {
  expect(idAfter("/at/", posterPath(id))).toBe(id);
});

test("a broken address has no id", () => {
  expect(idAfter("/at/", "/at/%E0%A4")).toBeNull();
});

const push = (choices: string[]) =>
  JSON.stringify({ kind: "invitation", question_id: "q", title: "T", body: "B", choices });

test("a notification has buttons only where every choice fits", () => {
  expect(notificationFor(push(["Yes", "No"]), 2).options.actions).toEqual([
    { action: "0", title: "Yes" },
    { action: "1", title: "No" },
  ]);
  expect(notificationFor(push(["Low", "Middle", "High"]), 2).options.actions).toEqual([]);
  expect(notificationFor(push(["Yes", "No"]), 0).options.data.path).toBe("/app/q/q");
});

test.each(["", "null", "not JSON"])("the push %j still shows something", (payload) => {
  expect(notificationFor(payload, 2)).toMatchObject({ title: "CloseUp", options: { data: { path: "/app" } } });
});
