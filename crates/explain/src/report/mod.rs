//! `--report`: one self-contained page, which carries the records as JSON and draws itself.

use std::io::{self, Write};

use crate::record::Record;

pub fn write(file: &mut impl Write, records: &[Record]) -> io::Result<()> {
    // In JSON a `<` occurs only within a string, where its escape means the same and cannot end the element.
    let data = serde_json::to_string(records)?.replace('<', "\\u003c");
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    write!(file, include_str!("page.html"), style = style, script = script, data = data)
}
