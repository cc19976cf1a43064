//! Java's primitive types and their literals.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

use Primitive::{Boolean, Byte, Char, Double, Float, Int, Long, Short};

impl Primitive {
    pub const ALL: [Primitive; 8] = [Boolean, Byte, Char, Short, Int, Long, Float, Double];
    /// To pick from: `int` and `long` come up more often, as they do in real code.
    pub const WEIGHTED: [Primitive; 12] = [Boolean, Byte, Char, Short, Int, Int, Int, Int, Long, Long, Float, Double];
    pub const NUMERIC: [Primitive; 9] = [Byte, Char, Short, Int, Int, Int, Long, Float, Double];

    pub fn is_integral(self) -> bool {
        !matches!(self, Boolean | Float | Double)
    }

    pub fn wrapper(self) -> String {
        match self {
            Char => "Character".to_owned(),
            Int => "Integer".to_owned(),
            _ => self.to_string()[..1].to_uppercase() + &self.to_string()[1..],
        }
    }

    /// A constant, often one at which an instruction changes its form or an operation overflows.
    pub fn literal(self, rng: &mut Rng) -> String {
        let integer = match rng.u8(..5) {
            0 | 1 => rng.i64(-2..=9),
            2 => (1_i64 << rng.u32(..64)).wrapping_sub(rng.i64(0..=1)),
            3 => -1_i64 << [7, 15, 31, 63][rng.usize(..4)],
            _ => rng.i64(..) >> rng.u32(..64),
        };
        match self {
            Boolean => rng.bool().to_string(),
            Byte | Char | Short => format!("(({self}) {})", integer as i32),
            Int => format!("({})", integer as i32),
            Long => format!("({integer}L)"),
            Float | Double if rng.u8(..8) == 0 => {
                let edges = ["NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MIN_VALUE", "MAX_VALUE"];
                format!("{}.{}", self.wrapper(), edges[rng.usize(..edges.len())])
            }
            Float | Double => {
                let value = integer as f64 / [1.0, -1.0, 4.0, 10.0][rng.usize(..4)];
                format!("({value:?}{})", if self == Float { 'f' } else { 'd' })
            }
        }
    }

    /// An expression that gives another value in each round.
    pub fn input(self) -> String {
        match self {
            Boolean => "((anyLong() & 4) == 0)".to_owned(),
            Float | Double => format!("({self}) anyDouble()"),
            _ => format!("({self}) anyLong()"),
        }
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["boolean", "byte", "char", "short", "int", "long", "float", "double"][*self as usize])
    }
}
