//! Deserializing into recycled objects. Needs the `serde` or the `serde-impls` feature.
//!
//! `Deserialize` for [`Pooled<T>`](crate::Pooled) takes an object from the process-wide pool of `T` and fills it in
//! place, so its buffers are used again. Derive `Deserialize` as usual: the `serde` feature turns on the part of serde's
//! derive that this needs. A [`ReuseVec`](crate::ReuseVec) fills the elements that it has kept.
//!
//! ```
//! use pool_core::de::InPlaceMap;
//! use pool_core::{Poolable, Pooled, ReuseVec};
//! use serde::Deserialize;
//! use std::collections::HashMap;
//!
//! #[derive(Poolable, Deserialize)]
//! struct Request {
//!     path: String,
//!     tags: ReuseVec<String>,
//!     token: Option<Pooled<String>>,
//!     query: InPlaceMap<HashMap<Pooled<String>, u32>>,
//! }
//!
//! let json = r#"{"path": "/orders", "tags": ["new"], "token": "secret", "query": {"page": 2}}"#;
//! let request: Pooled<Request> = serde_json::from_str(json)?;
//! assert_eq!(request.query["page"], 2);
//! let buffer = request.path.as_ptr();
//! drop(request);
//!
//! let request: Pooled<Request> = serde_json::from_str(r#"{"path": "/", "tags": [], "query": {}}"#)?;
//! assert_eq!(request.path.as_ptr(), buffer);
//! assert!(request.token.is_none());
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! # What still allocates
//!
//! Strings, `Vec`, `ReuseVec`, `VecDeque`, `BinaryHeap`, `HashSet`, arrays, tuples and derived structs are filled in
//! place. These are not:
//!
//! | Field or type | Why | Instead |
//! |---|---|---|
//! | `Vec<String>`, `Option<String>` | Reset drops the strings. | `ReuseVec<String>`, `Option<Pooled<String>>` |
//! | `HashMap` and other maps | serde builds a new map. | [`InPlaceMap`] |
//! | `serde_json::Value` | It is built anew, with all that is in it. | A derived type |
//! | `Box<T>` | serde builds a new box. | `Pooled<T>`, with `#[pool(default)]` |
//! | An enum that holds a `String` or `Vec` | serde builds a new value. | Guards in the variants |
//! | `#[serde(default)]` | When the field is missing, the default replaces its buffer. | `Option<Pooled<_>>` |
//! | `#[serde(default)]` on a struct | serde builds the default on every parse. | A default on each field that needs one |
//! | `#[serde(with)]`, `deserialize_with` | The function returns a new value. | Return a guard |
//! | A struct with `flatten`, `transparent`, `from` or `try_from` | serde builds a new struct. | Guards in the fields |
//! | `#[serde(skip)]` | serde's default replaces its buffer. | Keep scratch space outside the parsed type |
//! | A struct with `with` or `deserialize_with`, if it also has a skipped or a generic field, or does not derive `Clear` | Skipped fields could not be set in place, so the whole object is built anew. | Move that field into a struct of its own, which derives `Clear` |
//! | `flatten`, untagged and internally tagged enums | serde buffers the input. | External tags |
//! | `BTreeMap`, `BTreeSet`, `LinkedList`, `PathBuf` | They keep no capacity, or serde builds a new one. | Hash tables, `Vec`, `String` |
//! | `SmallVec`, `BytesMut`, `IndexSet`, `Mutex`, `RefCell` | Their impls build a new value. | `Vec`, `HashSet`; a guard inside the lock |
//!
//! A field that is itself a guard needs `#[pool(default)]`, which exchanges the guard at each reset.
//!
//! The format may allocate too:
//!
//! | Format | Allocates |
//! |---|---|
//! | postcard, and bincode 1 and 2 from a slice | nothing |
//! | `serde_json` | for an error, a string with escapes, and nested values of unknown fields; from a reader, a scratch buffer |
//! | bincode 1 from a reader | one scratch buffer for each parse |
//! | bincode 2 from a reader, ciborium | each string, as they cannot lend the text |
//!
//! In place of a reader, read into a pooled `Vec<u8>` and parse the slice.
//!
//! # Skipped fields
//!
//! A parse into a guard equals the plain parse in every field. So a `#[serde(skip)]` field gets serde's default, whatever
//! its reset or `#[pool(skip)]` would leave. Keep what must outlive a use, such as a connection, outside the part that is
//! deserialized.
//!
//! To set those fields, each parse first runs the type's `deserialize_in_place` with a deserializer that has no data. An
//! impl of your own sees an error from it, and should return that as it would any other. The function of a
//! `#[serde(skip, default = "...")]` may run twice for one parse.
//!
//! # A failed parse
//!
//! The object goes back to its pool, reset. But serde reserves room for the length that an input claims, so an object
//! that the failed parse has grown beyond 16 KiB is destroyed instead. A guard that was being filled in place stays in
//! its pool, with a new value from that pool's factory.
//!
//! # Error E0793 in a packed struct
//!
//! The `serde` feature changes serde's derive for every crate in the build, and the code that it adds does not compile
//! for a `repr(packed)` struct. If you meet that, use the feature `serde-impls` in its place. It has the same impls, but
//! derived structs are then built anew, so only the guards in their fields reuse anything.
//!
//! # A pool of your own
//!
//! Acquire the guard, then fill it with serde's `deserialize_in_place`. On a guard, that first
//! [clears](crate::Clear) the object, so one guard can be filled again and again. If the type is not `Poolable`, pass
//! `&mut *guard`. That is serde's own in-place parse, with none of this module's care for skipped fields or bincode.
//!
//! ```
//! use pool_core::Pool;
//! use serde::Deserialize;
//!
//! let pool = Pool::<Vec<u32>>::builder().max_live(8).build();
//! let mut numbers = pool.acquire();
//!
//! let mut json = serde_json::Deserializer::from_str("[1, 2, 3]");
//! Deserialize::deserialize_in_place(&mut json, &mut numbers)?;
//! json.end()?;
//! assert_eq!(*numbers, [1, 2, 3]);
//! # Ok::<(), serde_json::Error>(())
//! ```

mod blank;
mod fill;
mod guards;
mod lending;
mod map;
mod reuse_vec;

pub use map::InPlaceMap;
