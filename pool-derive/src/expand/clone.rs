//! The impl of `Clone` that `#[pool(clone)]` asks for.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Index, Type};

use super::impl_header;
use crate::model::{Field, Input, Shape};
use crate::tokens::{generated_at, respan};

pub fn implementation(input: &Input<'_>, bounds: &TokenStream) -> TokenStream {
    let forms: Vec<_> = match &input.shape {
        Shape::Struct(fields) => vec![(quote!(Self), &fields[..])],
        Shape::Enum(variants) => {
            let path = |name: &Ident| {
                let name = respan(name, generated_at(name.span()));
                quote!(Self::#name)
            };
            variants
                .iter()
                .map(|it| (path(it.name), &it.fields[..]))
                .collect()
        }
        Shape::Union(_) => Vec::new(),
    };
    let header = impl_header(input, &quote!(__pool::__private::Clone), bounds);
    let methods = match &forms[..] {
        [] => quote!(
            fn clone(&self) -> Self {
                __pool::__private::stub()
            }
        ),
        [(_, fields)] if input.is_packed() => packed(fields),
        _ => field_by_field(&forms),
    };
    quote!(#header { #methods })
}

/// The fields cannot be borrowed. They must be `Copy`, and so have no buffer to keep.
fn packed(fields: &[Field<'_>]) -> TokenStream {
    let copies = fields.iter().map(|field| {
        let (ty, span) = (field.ty, field.span());
        let member = field.member_at(span);
        quote_spanned!(span=> #member: __pool::__private::unpack::<#ty>(self.#member))
    });
    quote!(#[inline] fn clone(&self) -> Self { Self { #(#copies),* } })
}

/// Takes the path and the fields of the struct, or of each variant.
fn field_by_field(forms: &[(TokenStream, &[Field<'_>])]) -> TokenStream {
    let clones = forms.iter().map(|(path, fields)| {
        let values = fields.iter().enumerate().map(|(index, field)| {
            let (ty, span, model) = (field.ty, field.span(), binding("model", index, field));
            let member = field.member_at(span);
            quote_spanned!(span=> #member: __pool::__private::clone_field::<#ty>(#model))
        });
        let pattern = pattern(path, fields, "model");
        quote!(#pattern => #path { #(#values),* },)
    });
    let copies = forms.iter().map(|(path, fields)| {
        let statements = fields.iter().enumerate().map(|(index, field)| {
            let [own, model] = ["field", "model"].map(|role| binding(role, index, field));
            copy(field.ty, &quote!((*#own)), &quote!((*#model)))
        });
        let [own, model] = ["field", "model"].map(|role| pattern(path, fields, role));
        quote!((#own, #model) => { #(#statements)* })
    });
    let other_variant = (forms.len() > 1)
        .then(|| quote!((__pool_field, _) => *__pool_field = __pool::__private::Clone::clone(__pool_model),));
    quote! {
        #[inline]
        fn clone(&self) -> Self {
            match self { #(#clones)* }
        }

        #[inline]
        fn clone_from(&mut self, __pool_model: &Self) {
            match (self, __pool_model) { #(#copies)* #other_variant }
        }
    }
}

/// A tuple is copied part by part, as its own `clone_from` would replace the buffers in it.
fn copy(ty: &Type, own: &TokenStream, model: &TokenStream) -> TokenStream {
    match ty {
        Type::Group(group) => copy(&group.elem, own, model),
        Type::Tuple(tuple) if !tuple.elems.is_empty() => {
            let copy_part = |(index, part)| {
                let index = Index::from(index);
                copy(part, &quote!(#own.#index), &quote!(#model.#index))
            };
            tuple.elems.iter().enumerate().map(copy_part).collect()
        }
        _ => quote_spanned! {generated_at(ty.span())=>
            __pool::__private::Probe::<#ty>::NEW.__pool_clone().copy::<#ty>(&mut #own, &#model);
        },
    }
}

fn pattern(path: &TokenStream, fields: &[Field<'_>], role: &str) -> TokenStream {
    let bindings = fields.iter().enumerate().map(|(index, field)| {
        let (member, name) = (field.member_at(field.span()), binding(role, index, field));
        quote!(#member: #name)
    });
    quote!(#path { #(#bindings),* })
}

fn binding(role: &str, index: usize, field: &Field<'_>) -> Ident {
    format_ident!("__pool_{role}_{index}", span = field.span())
}
