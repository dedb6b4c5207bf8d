//! What a field's `#[serde(...)]` attributes say about filling it in place.

use proc_macro2::TokenTree;
use syn::{Attribute, Meta};

#[derive(Clone, Copy, PartialEq)]
pub enum SerdeUse {
    /// serde calls the `deserialize_in_place` of the field's type.
    InPlace,
    /// A function makes a whole new value.
    Replaced,
    /// The input has no part in it.
    Skipped,
}

impl SerdeUse {
    pub fn of(attributes: &[Attribute]) -> Self {
        let lists = attributes
            .iter()
            .filter_map(|attribute| match &attribute.meta {
                Meta::List(list) if list.path.is_ident("serde") => Some(list.tokens.clone()),
                _ => None,
            });
        // serde's values are all literals, so every name here is an option's.
        let has = |names: [&str; 2]| {
            let is_named = |token| matches!(token, TokenTree::Ident(it) if names.iter().any(|name| it == name));
            lists.clone().flatten().any(is_named)
        };
        if has(["skip", "skip_deserializing"]) {
            Self::Skipped
        } else if has(["with", "deserialize_with"]) {
            Self::Replaced
        } else {
            Self::InPlace
        }
    }
}
