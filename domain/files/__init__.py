"""Reading and writing CSV, XLSX and JSON: exports, reports and hand histories."""
