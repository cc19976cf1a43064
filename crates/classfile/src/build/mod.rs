//! Writes class files. It checks nothing but the limits of the format, so tests can write bad classes too.
//!
//! ```
//! use demitasse_classfile::build::{ClassBuilder, CodeBuilder};
//! use demitasse_classfile::{AccessFlags, Kind};
//!
//! let mut class = ClassBuilder::new(61, AccessFlags::PUBLIC, "Same", "java/lang/Object");
//! let mut code = CodeBuilder::new(1, 1);
//! code.load(Kind::Int, 0).return_value(Some(Kind::Int));
//! class.method(AccessFlags::STATIC, "same", "(I)I", code);
//! assert!(class.finish().is_ok());
//! ```

mod code;
mod pool;

use std::fmt;

pub use self::code::{CodeBuilder, Label};
pub use self::pool::PoolBuilder;
use crate::class::MAGIC;
use crate::{AccessFlags, CpIndex};

/// A count, length or branch offset does not fit the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the class exceeds a limit of the class-file format")
    }
}

impl std::error::Error for TooLarge {}

/// Lays out two-byte values, of which most attributes consist.
pub fn words(values: impl IntoIterator<Item = u16>) -> Vec<u8> {
    values.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// An attribute's name and contents.
pub type RawAttribute<'a> = (&'a str, &'a [u8]);

/// Entries that are written after their count.
#[derive(Clone, Default)]
struct List {
    count: usize,
    bytes: Vec<u8>,
}

impl List {
    fn push(&mut self, values: impl IntoIterator<Item = u16>) {
        self.count += 1;
        self.bytes.extend(values.into_iter().flat_map(u16::to_be_bytes));
    }

    fn push_attribute(&mut self, pool: &mut PoolBuilder, (name, data): RawAttribute) {
        self.push([pool.utf8(name).0, (data.len() >> 16) as u16, data.len() as u16]);
        self.bytes.extend_from_slice(data);
    }

    fn write(&self, pool: &mut PoolBuilder, out: &mut Vec<u8>) {
        out.extend(pool.narrow(self.count).to_be_bytes());
        out.extend_from_slice(&self.bytes);
    }
}

/// A class being written. Names are given as modified UTF-8: a `Name`, bytes, or a `&str` that reads the same.
#[derive(Clone)]
pub struct ClassBuilder {
    pub pool: PoolBuilder,
    major: u16,
    flags: AccessFlags,
    this: CpIndex,
    superclass: CpIndex,
    interfaces: List,
    fields: List,
    methods: List,
    bootstrap_methods: List,
    attributes: List,
}

impl ClassBuilder {
    pub fn new(major: u16, flags: AccessFlags, name: impl AsRef<[u8]>, superclass: impl AsRef<[u8]>) -> Self {
        let mut pool = PoolBuilder::default();
        let (this, superclass) = (pool.class(name), pool.class(superclass));
        let [interfaces, fields, methods, bootstrap_methods, attributes] = Default::default();
        Self { pool, major, flags, this, superclass, interfaces, fields, methods, bootstrap_methods, attributes }
    }

    pub fn interface(&mut self, name: impl AsRef<[u8]>) -> &mut Self {
        self.interfaces.push([self.pool.class(name).0]);
        self
    }

    pub fn field(&mut self, flags: AccessFlags, name: impl AsRef<[u8]>, descriptor: impl AsRef<[u8]>) -> &mut Self {
        self.field_with(flags, name, descriptor, &[])
    }

    pub fn field_with(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        attributes: &[RawAttribute],
    ) -> &mut Self {
        push_member(&mut self.fields, &mut self.pool, flags, [name.as_ref(), descriptor.as_ref()], attributes);
        self
    }

    pub fn method(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        code: CodeBuilder,
    ) -> &mut Self {
        let code = code.finish(&mut self.pool);
        self.method_with(flags, name, descriptor, &[("Code", &code)])
    }

    /// Adds a method with just these attributes. [`CodeBuilder::finish`] gives the contents of `Code`.
    pub fn method_with(
        &mut self,
        flags: AccessFlags,
        name: impl AsRef<[u8]>,
        descriptor: impl AsRef<[u8]>,
        attributes: &[RawAttribute],
    ) -> &mut Self {
        push_member(&mut self.methods, &mut self.pool, flags, [name.as_ref(), descriptor.as_ref()], attributes);
        self
    }

    /// Adds a bootstrap method, and returns its number.
    pub fn bootstrap_method(&mut self, handle: CpIndex, arguments: &[CpIndex]) -> u16 {
        let (number, count) = (self.pool.narrow(self.bootstrap_methods.count), self.pool.narrow(arguments.len()));
        self.bootstrap_methods.push([handle.0, count].into_iter().chain(arguments.iter().map(|argument| argument.0)));
        number
    }

    pub fn attribute(&mut self, name: &str, data: &[u8]) -> &mut Self {
        self.attributes.push_attribute(&mut self.pool, (name, data));
        self
    }

    pub fn finish(mut self) -> Result<Vec<u8>, TooLarge> {
        if self.bootstrap_methods.count > 0 {
            let mut data = Vec::new();
            self.bootstrap_methods.write(&mut self.pool, &mut data);
            self.attribute("BootstrapMethods", &data);
        }
        let mut out = MAGIC.to_be_bytes().to_vec();
        out.extend(words([0, self.major]));
        self.pool.write(&mut out);
        out.extend(words([self.flags.bits(), self.this.0, self.superclass.0]));
        for list in [&self.interfaces, &self.fields, &self.methods, &self.attributes] {
            list.write(&mut self.pool, &mut out);
        }
        if self.pool.too_large { Err(TooLarge) } else { Ok(out) }
    }
}

fn push_member(list: &mut List, pool: &mut PoolBuilder, flags: AccessFlags, id: [&[u8]; 2], with: &[RawAttribute]) {
    let [name, descriptor] = id.map(|text| pool.utf8(text).0);
    list.push([flags.bits(), name, descriptor]);
    let mut attributes = List::default();
    with.iter().for_each(|&attribute| attributes.push_attribute(pool, attribute));
    attributes.write(pool, &mut list.bytes);
}
