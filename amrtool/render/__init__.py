"""Results as text: tables, findings, the HTML report and drawings."""
