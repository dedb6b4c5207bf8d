//! `Serialize` for the guards, which is their object's, and for `ReuseVec` and the report.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::guards::each::each_guard;
use crate::registry::Report;
use crate::reuse_vec::ReuseVec;

macro_rules! forward {
    ([$($parameters:tt)*] $guard:ty) => {
        impl<$($parameters)*> Serialize for $guard where T: Serialize {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                T::serialize(self, serializer)
            }
        }
    };
}

each_guard!(forward);

impl<T: Serialize> Serialize for ReuseVec<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut report = serializer.serialize_struct("Report", 2)?;
        report.serialize_field("rows", self.rows())?;
        report.serialize_field("idle_bytes", &self.idle_bytes())?;
        report.end()
    }
}
