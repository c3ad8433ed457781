/** Tables for spreadsheets. */

export type Cell = string | number | null;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula; the apostrophe keeps it text.
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(cell) ? `'${cell}` : cell;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** Starts with a byte order mark, without which Excel misreads anything beyond ASCII. */
export const csv = (rows: Cell[][]) => `\uFEFF${rows.map((row) => `${row.map(field).join()}\r\n`).join("")}`;
