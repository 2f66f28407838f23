//! Boards under serde. Each is written as its plain fields, and read through its constructor.

use alloc::format;
use alloc::vec::Vec;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Shape;
use super::pieces::PieceBoard;
use super::sliding::SlidingBoard;
use crate::{Error, Result};

macro_rules! through {
    ($type:ty, $fields:ident) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $fields::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $fields::deserialize(deserializer)?.checked().map_err(D::Error::custom)
            }
        }
    };
}

through!(Shape, ShapeFields);
through!(SlidingBoard, SlidingFields);
through!(PieceBoard, PieceFields);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape")]
struct ShapeFields {
    rows: usize,
    columns: usize,
}

impl ShapeFields {
    fn of(shape: &Shape) -> Self {
        Self { rows: shape.rows(), columns: shape.columns() }
    }

    fn checked(self) -> Result<Shape> {
        Shape::new(self.rows, self.columns)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SlidingBoard")]
struct SlidingFields {
    shape: Shape,
    tiles: Vec<u8>,
}

impl SlidingFields {
    fn of(board: &SlidingBoard) -> Self {
        Self { shape: board.shape(), tiles: board.tiles().into() }
    }

    fn checked(self) -> Result<SlidingBoard> {
        SlidingBoard::new(self.shape, &self.tiles)
    }
}

/// The cells are listed, since JavaScript would round a mask of 64 bits.
#[derive(Serialize, Deserialize)]
#[serde(rename = "PieceBoard")]
struct PieceFields {
    shape: Shape,
    pieces: Vec<u8>,
}

impl PieceFields {
    fn of(board: &PieceBoard) -> Self {
        Self {
            shape: board.shape(),
            pieces: (0..64).filter(|cell| board.mask() >> cell & 1 == 1).collect(),
        }
    }

    fn checked(self) -> Result<PieceBoard> {
        let (shape, mut mask) = (self.shape, 0);
        for cell in self.pieces {
            mask |= match 1u64.checked_shl(cell.into()) {
                None => Err(Error::invalid_input(format!("a {shape} board has no cell {cell}"))),
                Some(bit) if mask & bit != 0 => {
                    Err(Error::invalid_input(format!("cell {cell} has two pieces")))
                }
                Some(bit) => Ok(bit),
            }?;
        }
        PieceBoard::new(shape, mask)
    }
}
