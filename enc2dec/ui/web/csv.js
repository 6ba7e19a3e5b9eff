// Rows as a CSV file that a spreadsheet opens as it was meant.

// A spreadsheet would run "=1+1", and read "007" as 7. Behind an apostrophe, each stays text.
// This is the rule of export/rejects.py: taking one apostrophe off always gives the text back.
const NOT_PLAIN = /^([\t\r']|\s*[-=+@＝＋－＠]|(?![eE]+$)[\p{Nd}\s.,:/%eE-]+$)/u;

function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = NOT_PLAIN.test(value) ? `'${value}` : value;
  // Some spreadsheets split at a semicolon or a tab too.
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Without the byte order mark, Excel would not read it as UTF-8.
function csvFile(rows) {
  const lines = rows.map((row) => `${row.map(csvField).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv;charset=utf-8" });
}
