//! Where the words of the command line come from: `@files` and environment variables, as java(1) describes them.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::{env, fs};

use anyhow::{Context, Result};

/// The words that are left. As an iterator it gives them as they are, which is how the program gets its arguments.
pub struct Words {
    /// What is left of the last `@file`. These words name no further files.
    from_file: VecDeque<OsString>,
    rest: VecDeque<OsString>,
    /// How many words were typed, and so lie at the end of `rest` behind those of the environment.
    typed: usize,
    expands: bool,
}

impl Words {
    pub fn new(typed: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut rest = VecDeque::from(in_variable("JAVA_TOOL_OPTIONS")?);
        rest.extend(in_variable("JDK_JAVA_OPTIONS")?);
        let from_environment = rest.len();
        rest.extend(typed);
        Ok(Self { from_file: VecDeque::new(), typed: rest.len() - from_environment, rest, expands: true })
    }

    /// The next word, with `@file` replaced by the words in the file.
    pub fn next_expanded(&mut self) -> Result<Option<OsString>> {
        while self.from_file.is_empty() {
            let Some(word) = self.rest.pop_front() else { break };
            match word.as_bytes() {
                [b'@', escaped @ ..] if self.expands && escaped.starts_with(b"@") => {
                    return Ok(Some(OsStr::from_bytes(escaped).into()));
                }
                [b'@', file @ ..] if self.expands && !file.is_empty() => {
                    let file = OsStr::from_bytes(file);
                    let text = fs::read(file).with_context(|| format!("could not open `{}'", file.display()))?;
                    self.from_file = split_file(&text).into();
                }
                _ => return Ok(Some(word)),
            }
        }
        Ok(self.from_file.pop_front())
    }

    pub fn stop_expanding(&mut self) {
        self.expands = false;
    }

    /// Whether the last word came from an environment variable.
    pub fn is_from_environment(&self) -> bool {
        self.rest.len() >= self.typed
    }
}

impl Iterator for Words {
    type Item = OsString;

    fn next(&mut self) -> Option<OsString> {
        self.from_file.pop_front().or_else(|| self.rest.pop_front())
    }
}

/// The options in an environment variable. As `java` does, this tells the user that they apply.
pub fn in_variable(variable: &str) -> Result<Vec<OsString>> {
    let Some(options) = env::var_os(variable) else { return Ok(Vec::new()) };
    let note = if variable == "JDK_JAVA_OPTIONS" { "NOTE: " } else { "" };
    eprintln!("{note}Picked up {variable}: {}", options.display());
    split_variable(options.as_bytes()).with_context(|| format!("Unmatched quote in environment variable {variable}"))
}

/// Splits at white space outside quotes. Returns `None` if a quote is left open.
fn split_variable(mut text: &[u8]) -> Option<Vec<OsString>> {
    let mut words = Vec::new();
    while !text.trim_ascii_start().is_empty() {
        text = text.trim_ascii_start();
        let mut word = Vec::new();
        while let Some((&byte, rest)) = text.split_first().filter(|(byte, _)| !byte.is_ascii_whitespace()) {
            text = rest;
            if let b'"' | b'\'' = byte {
                let length = rest.iter().position(|&closing| closing == byte)?;
                word.extend(&rest[..length]);
                text = &rest[length + 1..];
            } else {
                word.push(byte);
            }
        }
        words.push(OsString::from_vec(word));
    }
    Some(words)
}

/// Splits at white space outside quotes, and drops comments.
fn split_file(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word) = (Vec::new(), None::<Vec<u8>>);
    let mut bytes = text.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'#' => {
                word = None;
                while bytes.next_if(|&byte| !is_line_end(byte)).is_some() {}
            }
            b'"' | b'\'' => read_quoted(&mut bytes, byte, word.get_or_insert_default()),
            _ if byte.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

/// Reads up to the closing quote or the end of the line. A backslash escapes a character or continues the line.
fn read_quoted(bytes: &mut Peekable<impl Iterator<Item = u8>>, quote: u8, word: &mut Vec<u8>) {
    while let Some(byte) = bytes.next_if(|&byte| !is_line_end(byte)).filter(|&byte| byte != quote) {
        match (byte == b'\\').then(|| bytes.next()) {
            None => word.push(byte),
            Some(Some(b'\n' | b'\r') | None) => while bytes.next_if(u8::is_ascii_whitespace).is_some() {},
            Some(Some(b'n')) => word.push(b'\n'),
            Some(Some(b'r')) => word.push(b'\r'),
            Some(Some(b't')) => word.push(b'\t'),
            Some(Some(b'f')) => word.push(b'\x0c'),
            Some(Some(other)) => word.push(other),
        }
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_have_quotes_escapes_comments_and_continued_lines() {
        let text = b"-cp \"a b\":c\\d # note 'x\r\n'-Dk=\\t#\\\r\n    v' \"\" \"open\nlast";
        assert_eq!(split_file(text), ["-cp", "a b:c\\d", "-Dk=\t#v", "", "open", "last"]);
    }

    #[test]
    fn variables_have_quotes_only() {
        assert_eq!(split_variable(b" -Da='b \"c' #\\n ").unwrap(), ["-Da=b \"c", "#\\n"]);
        assert_eq!(split_variable(b"-Da='b"), None);
    }
}
