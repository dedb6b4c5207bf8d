//! The impls of `Clear` and `Fresh`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::field::FieldCode;
use super::{call, impl_header, own_default, shared};
use crate::attributes::Key;
use crate::bounds::Bounds;
use crate::model::{FreshForm, Input, Reset};
use crate::serde_use::SerdeUse;
use crate::tokens::{generated_at, respan};

pub fn impls(input: &Input<'_>, bounds: &Bounds) -> TokenStream {
    let clear_header = impl_header(input, &quote!(__pool::Clear), &bounds.clear);
    let fresh_header = impl_header(input, &quote!(__pool::Fresh), &bounds.fresh);
    let Some(form) = input.fresh_form() else {
        return quote! {
            #clear_header { fn clear(&mut self) {} }
            #fresh_header { fn fresh() -> Self { __pool::__private::stub() } }
        };
    };

    let body = Body::new(input, form);
    let values = shared::items(input, form.fields, bounds);
    let before_clear = input.options.value(Key::BeforeClear).map(|hook| {
        let span = generated_at(hook.span());
        call(
            hook,
            quote_spanned!(span=> Self),
            quote_spanned!(span=> *self),
        )
    });
    let (reset, heap_bytes, creation) = (body.reset(), body.heap_bytes(), body.creation());
    let (start, shape, prepare) = (body.start(), body.shape(), body.prepare_fields());
    let (trimming, is_plain) = (body.trimming(), body.is_plain());
    let records = body.fields.iter().filter_map(FieldCode::init_record);
    let check_default = own_default::check(input, form.fields);
    quote! {
        #values
        #(#records)*

        #clear_header {
            #[inline]
            fn clear(&mut self) {
                __pool::Clear::__reset(self);
            }

            #[inline]
            fn __reset(&mut self) -> __pool::__private::usize {
                let __pool_used = &mut 0;
                #before_clear
                { #reset }
                *__pool_used
            }

            #heap_bytes
            #trimming
            #is_plain
            #start
            #shape
            #prepare
        }

        #fresh_header {
            #[inline]
            fn fresh() -> Self {
                #check_default
                #creation
            }
        }
    }
}

/// The struct, or the enum's fresh variant.
struct Body<'a> {
    input: &'a Input<'a>,
    /// `Self` or `Self::Variant`.
    path: TokenStream,
    /// The name of the fresh variant, if this is an enum.
    variant: Option<String>,
    fields: Vec<FieldCode<'a>>,
}

impl<'a> Body<'a> {
    fn new(input: &'a Input<'a>, form: FreshForm<'a>) -> Self {
        let variant = form
            .variant
            .map(|name| respan(name, generated_at(name.span())));
        let is_variant = variant.is_some();
        let variant = variant.iter();
        let code = |(index, field)| FieldCode::new(input, field, index, is_variant);
        Self {
            input,
            path: quote!(Self #(::#variant)*),
            variant: form.variant.map(|name| name.unraw().to_string()),
            fields: form.fields.iter().enumerate().map(code).collect(),
        }
    }

    /// The function that evaluates the `prototype`, if there is one.
    fn prototype(&self) -> Option<TokenStream> {
        self.input.options.get(Key::Prototype)?;
        Some(shared::prototype(self.input))
    }

    fn creation(&self) -> TokenStream {
        let Some(prototype) = self.prototype() else {
            let path = &self.path;
            let fields = self.fields.iter().map(FieldCode::initializer);
            return quote!(#path { #(#fields),* });
        };
        let amendments: Vec<_> = self
            .fields
            .iter()
            .filter_map(FieldCode::amendment)
            .collect();
        if amendments.is_empty() {
            return quote!(#prototype());
        }
        quote!({
            let mut __pool_object = #prototype();
            #(#amendments)*
            __pool_object
        })
    }

    /// Binds the shared prototype, which the resets of the fields copy from.
    fn model(&self) -> Option<TokenStream> {
        let (prototype, name) = (
            self.prototype()?,
            &self.input.options.get(Key::Prototype)?.name,
        );
        Some(quote_spanned! {generated_at(name.span())=>
            let __pool_model = <Self as __pool::__private::HasPrototype>::prototype(#prototype);
        })
    }

    fn copies_from_prototype(&self) -> bool {
        let is_copied = |code: &FieldCode<'_>| matches!(code.field.reset(), Reset::Prototype);
        !self.input.is_packed() && self.fields.iter().any(is_copied)
    }

    fn reset(&self) -> TokenStream {
        let resets = self.fields.iter().map(FieldCode::reset);
        let model = self.model();
        let again = self
            .copies_from_prototype()
            .then(|| quote!(let mut __pool_again = __pool::__private::Option::<Self>::None;));
        let in_place = self.with_fields(&quote!(#model #again #(#resets)*), &quote!());
        if !self.input.has_other_variants() {
            return in_place;
        }
        // A variant that was just created is reset too, as the fields of a new object are.
        let (path, creation) = (&self.path, self.creation());
        quote! {
            match self {
                #path { .. } => {}
                _ => *self = #creation,
            }
            #in_place
        }
    }

    /// `None` for a packed struct, whose fields cannot be borrowed.
    fn heap_bytes(&self) -> Option<TokenStream> {
        if self.fields.is_empty() || self.input.is_packed() {
            return None;
        }
        let [heap_bytes, measure] = [FieldCode::heap_bytes, FieldCode::measure].map(|part| {
            let parts = self.fields.iter().map(part);
            let total = quote!(__pool::__private::total_bytes([#(#parts),*]));
            self.with_fields(&total, &quote!(0))
        });
        Some(quote! {
            #[inline]
            fn heap_bytes(&self) -> __pool::__private::usize {
                #heap_bytes
            }

            #[inline]
            fn __measure(&mut self) -> __pool::__private::usize {
                #measure
            }
        })
    }

    /// How much of its room the value uses, and freeing the rest.
    fn trimming(&self) -> Option<TokenStream> {
        let used: Vec<_> = self.fields.iter().filter_map(FieldCode::used).collect();
        if used.is_empty() || self.input.is_packed() {
            return None;
        }
        let used = self.with_fields(
            &quote!(__pool::__private::total_bytes([#(#used),*])),
            &quote!(0),
        );
        let trim = self.with_fields(
            &self.fields.iter().filter_map(FieldCode::trim).collect(),
            &quote!(),
        );
        Some(quote! {
            #[inline]
            fn __used(&mut self) -> __pool::__private::usize {
                #used
            }

            fn __trim(&mut self, __pool_keep: __pool::__private::Keep) {
                #trim
            }
        })
    }

    /// Whether a cleared value has nothing but memory to lose.
    fn is_plain(&self) -> TokenStream {
        let fields = self.fields.iter().map(FieldCode::is_plain);
        quote! {
            fn __is_plain(__pool_asking: &__pool::__private::Asking<'_>) -> __pool::__private::bool
            where
                for<'__pool> Self: __pool::__private::Sized,
            {
                __pool::__private::Asking::about::<Self>(__pool_asking, |__pool_asking| {
                    !__pool::__private::Probe::<Self>::NEW.__pool_has_drop() #(& #fields)*
                })
            }
        }
    }

    /// Whether a reset would wipe a part of a new value.
    fn start(&self) -> TokenStream {
        let verdicts = self.fields.iter().filter_map(FieldCode::start);
        let model = self.model().filter(|_| self.copies_from_prototype());
        let variant = &self.variant;
        let start = self.with_fields(
            &quote!(#model __pool::__private::Start::of_parts([#(#verdicts),*])),
            &quote!(__pool::__private::Start::other_variant::<Self>(#variant)),
        );
        quote! {
            #[inline]
            fn __start(&mut self, __pool_source: __pool::__private::Source) -> __pool::__private::Start {
                #start
            }
        }
    }

    /// What a reset in place cannot undo.
    fn shape(&self) -> Option<TokenStream> {
        let shapes: Vec<_> = self.fields.iter().filter_map(FieldCode::shape).collect();
        if shapes.is_empty() || self.input.is_packed() {
            return None;
        }
        let shape = self.with_fields(
            &quote!(__pool::__private::Shape::of_parts([#(#shapes),*])),
            &quote!(__pool::__private::Shape::NONE),
        );
        Some(quote!(#[inline] fn __shape(&mut self) -> __pool::__private::Shape { #shape }))
    }

    /// Readies a struct for serde field by field, which also gets past a field with `deserialize_with`. `None` where
    /// only serde's own code can do it: the struct skips a field, or its fields cannot be probed.
    fn prepare_fields(&self) -> Option<TokenStream> {
        let with_use = |wanted| {
            self.fields
                .iter()
                .filter(move |code| code.field.serde == wanted)
        };
        // A probe ignores lifetimes, and so could choose an impl that does not hold for the type's own.
        let is_generic = |code: &FieldCode<'_>| {
            self.input.is_generic(code.field.ty) || self.input.borrows(code.field.ty)
        };
        if self.variant.is_some()
            || self.input.is_packed()
            || with_use(SerdeUse::Skipped).next().is_some()
            || with_use(SerdeUse::InPlace).any(is_generic)
        {
            return None;
        }
        let steps = with_use(SerdeUse::InPlace).map(FieldCode::prepare);
        Some(quote! {
            __pool::__private::with_serde! {
                #[inline]
                fn __prepare_fields(&mut self) -> __pool::__private::bool {
                    true #(& #steps)*
                }
            }
        })
    }

    /// Runs `code` with the fields in reach, or `otherwise` if `self` is another variant.
    fn with_fields(&self, code: &TokenStream, otherwise: &TokenStream) -> TokenStream {
        if self.variant.is_none() {
            return code.clone();
        }
        let path = &self.path;
        let bindings = self.fields.iter().map(FieldCode::binding);
        let other_variants = self
            .input
            .has_other_variants()
            .then(|| quote!(_ => { #otherwise }));
        quote! {
            match self {
                #path { #(#bindings),* } => { #code }
                #other_variants
            }
        }
    }
}
