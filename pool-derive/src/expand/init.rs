//! The code that makes an `init` field, and makes it again once a use has taken or replaced it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::field::FieldCode;
use super::shared;

impl FieldCode<'_> {
    /// The `static` that remembers what this field's `init` makes.
    pub fn init_record(&self) -> Option<TokenStream> {
        let name = self.record_name();
        self.can_be_remade()
            .then(|| quote!(static #name: __pool::__private::InitRecord = __pool::__private::InitRecord::new();))
    }

    /// Evaluates `init`.
    pub(super) fn init_value(&self) -> TokenStream {
        let (ty, rule) = (self.field.ty, self.reset_rule());
        let (init_trait, note) = (
            shared::init_trait(self.index, ty),
            self.note_init(&quote_spanned!(self.span=> __pool_made)),
        );
        quote_spanned! {self.span=> {
            let mut __pool_made = <Self as #init_trait>::__pool_init();
            #rule.adopt::<#ty>(&mut __pool_made);
            #note
            __pool_made
        }}
    }

    /// Takes the field at `place` for one that was made in the right way.
    pub(super) fn note_init(&self, place: &TokenStream) -> TokenStream {
        let (record, key, outline) = (self.record_name(), self.key(), self.outline(place));
        quote_spanned!(self.span=> __pool::__private::InitRecord::note(&#record, #key, #outline);)
    }

    /// Replaces the field if what `init` made is gone, and then runs `afterwards`.
    pub(super) fn remake(
        &self,
        place: &TokenStream,
        afterwards: &TokenStream,
    ) -> Option<TokenStream> {
        if !self.can_be_remade() {
            return None;
        }
        let (record, key, outline) = (self.record_name(), self.key(), self.outline(place));
        let value = self.init_value();
        Some(quote_spanned! {self.span=>
            if __pool::__private::InitRecord::is_gone(&#record, #key, #outline) {
                __pool::__private::rarely(|| {
                    #place = #value;
                    #afterwards
                });
            }
        })
    }

    pub(super) fn can_be_remade(&self) -> bool {
        self.input.remakes(self.field)
    }

    pub(super) fn outline(&self, place: &TokenStream) -> TokenStream {
        let (ty, shape, bytes) = (self.field.ty, self.shape_at(place), self.measure_at(place));
        quote_spanned!(self.span=> __pool::__private::Outline::of::<#ty>(#shape, #bytes))
    }

    fn key(&self) -> TokenStream {
        if self.input.generics().params.is_empty() {
            quote!(1)
        } else {
            quote!(__pool::__private::type_key::<Self>())
        }
    }

    fn record_name(&self) -> Ident {
        format_ident!("__POOL_INIT_{}", self.index)
    }
}
