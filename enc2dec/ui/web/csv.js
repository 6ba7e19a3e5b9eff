// Rows as a CSV file that a spreadsheet opens as it was meant.

function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet would run "=1+1" as a formula. Behind an apostrophe it is text.
  const text = /^\s*[=+\-@]./s.test(value) ? `'${value}` : value;
  // Some spreadsheets split at a semicolon or a tab too.
  return /[",;\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Without the byte order mark, Excel would not read it as UTF-8.
function csvFile(rows) {
  const lines = rows.map((row) => `${row.map(csvField).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv;charset=utf-8" });
}
