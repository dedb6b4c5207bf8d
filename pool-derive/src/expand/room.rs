//! The code that trimming and decay need of one field.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::field::FieldCode;
use crate::attributes::Key;
use crate::model::{Creation, Reset};
use crate::parts::parts_of;

impl FieldCode<'_> {
    /// Whether the field keeps its buffers through a reset, and may lose their unused room.
    fn can_be_trimmed(&self) -> bool {
        !matches!(self.field.reset(), Reset::Recreate | Reset::Untouched)
    }

    /// Whether the elements of a container are still there after a reset.
    pub(super) fn keeps_contents(&self) -> bool {
        matches!(
            self.field.reset(),
            Reset::Prototype | Reset::With(_) | Reset::Untouched
        )
    }

    /// An expression for the bytes that the field's content fills.
    pub fn used(&self) -> Option<TokenStream> {
        let (rule, ty, place) = (self.reset_rule(), self.field.ty, self.place(self.span));
        self.can_be_trimmed()
            .then(|| quote_spanned!(self.span=> #rule.used::<#ty>(&mut #place)))
    }

    /// Statements that free the field's unused room.
    pub fn trim(&self) -> Option<TokenStream> {
        let (rule, ty, place) = (self.reset_rule(), self.field.ty, self.place(self.span));
        let (probe, restore) = (self.probe(ty), self.restore_capacity(&place));
        let is_given_room = self.field.option(Key::Capacity).is_some()
            || !matches!(self.field.creation(), Creation::Inferred);
        let keep = match is_given_room {
            true => quote!(__pool::__private::Keep::as_created(__pool_keep)),
            false => quote!(__pool_keep),
        };
        let contents = self
            .keeps_contents()
            .then(|| quote_spanned!(self.span=> #probe.__pool_trim_contents(&mut #place);));
        self.can_be_trimmed().then(|| {
            quote_spanned! {self.span=>
                #rule.trim::<#ty>(&mut #place, #keep);
                #probe.__pool_room().trim::<#ty>(&mut #place, #keep);
                #contents
                #restore
            }
        })
    }

    /// An expression for whether the field has nothing but memory to lose.
    pub fn is_plain(&self) -> TokenStream {
        match self.field.reset() {
            Reset::With(_) | Reset::Untouched => quote!(false),
            _ => self.is_plain_type(self.field.ty),
        }
    }

    fn is_plain_type(&self, ty: &Type) -> TokenStream {
        let (probe, parts) = (self.probe(ty), parts_of(ty));
        let each = parts.iter().map(|part| self.is_plain_type(part));
        let in_parts =
            (self.is_concrete && !parts.is_empty()).then(|| quote!(| (true #(& #each)*)));
        quote_spanned!(self.span=> (#probe.__pool_is_plain(__pool_asking) #in_parts))
    }
}
