//! The impl of `Poolable`, and the type's entry in the registry.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::{impl_header, type_name};
use crate::attributes::{Key, Setting};
use crate::bounds::Bounds;
use crate::model::Input;
use crate::tokens::{generated_at, respan, ungrouped};

pub fn items(input: &Input<'_>, bounds: &Bounds) -> TokenStream {
    if input.generics().params.is_empty() {
        concrete(input, &bounds.fresh)
    } else {
        generic(input, &bounds.fresh)
    }
}

/// Keeps the trait's own `pool`, as a `static` here would be shared by all instantiations.
fn generic(input: &Input<'_>, bounds: &TokenStream) -> TokenStream {
    let bounds = quote!(#bounds Self: __pool::__private::Send + 'static);
    let header = impl_header(input, &quote!(__pool::Poolable), &bounds);
    let options = options(input);
    quote!(#header { #options })
}

fn concrete(input: &Input<'_>, bounds: &TokenStream) -> TokenStream {
    // A type that is not `Send` then fails only in `require_send`, with our own message.
    let bounds = quote!(#bounds for<'__pool> Self: __pool::__private::Send);
    let header = impl_header(input, &quote!(__pool::Poolable), &bounds);

    let ty = type_name(input);
    let require_send =
        quote_spanned!(ty.span()=> const _: () = __pool::__private::require_send::<#ty>(););
    let stand_in = quote!(<#ty as __pool::__private::StandIn<__POOL_IS_SEND>>);
    let options = options(input);
    quote! {
        #require_send

        const __POOL_IS_SEND: __pool::__private::bool = {
            use __pool::__private::Otherwise as _;
            __pool::__private::Probe::<#ty>::__POOL_SEND
        };

        static __POOL_SLOT: __pool::__private::PoolSlot<#stand_in::Type> =
            __pool::__private::PoolSlot::new();

        #header {
            #options

            #[inline]
            fn pool() -> &'static __pool::Pool<Self> {
                __pool::__private::PoolSlot::get(#stand_in::own_slot(&__POOL_SLOT))
            }
        }

        __pool::__private::at_startup!({
            static __POOL_LINK: __pool::__private::Link =
                __pool::__private::Link::new(__pool::__private::Listing::of::<#stand_in::Type>());
            __pool::__private::Link::join(&__POOL_LINK);
        });
    }
}

/// The methods that carry the type's attributes.
fn options(input: &Input<'_>) -> TokenStream {
    let name_method = name_method(input);
    let name = name_method
        .as_ref()
        .map(|_| quote!(<Self as __pool::Poolable>::__name()));
    let configure = configure(input, name.as_ref());
    quote!(#name_method #configure)
}

/// `None` if no attribute configures the pool. `name` stands in for that attribute's value.
fn configure(input: &Input<'_>, name: Option<&TokenStream>) -> Option<TokenStream> {
    let step = |setting: &Setting| {
        let span = generated_at(setting.name.span());
        let method = respan(&setting.name, span);
        let value = match name {
            Some(name) if setting.key == Key::Name => name.clone(),
            _ => setting.value.to_token_stream(),
        };
        quote_spanned! {span=>
            let __pool_builder = __pool::PoolBuilder::<Self>::#method(__pool_builder, #value);
        }
    };
    let settings = input.options.settings.iter();
    let steps: Vec<_> = settings
        .filter(|it| it.key.configures_pool())
        .map(step)
        .collect();
    (!steps.is_empty()).then(|| {
        quote! {
            fn configure(__pool_builder: __pool::PoolBuilder<Self>) -> __pool::PoolBuilder<Self> {
                #(#steps)*
                __pool_builder
            }
        }
    })
}

/// Gives the pool's name to the registry before the pool is built, if it is a literal or a constant.
fn name_method(input: &Input<'_>) -> Option<TokenStream> {
    let name = ungrouped(input.options.value(Key::Name)?);
    if !matches!(name, Expr::Lit(_) | Expr::Path(_)) {
        return None;
    }
    let span = generated_at(name.span());
    Some(quote_spanned! {span=>
        fn __name() -> __pool::__private::Cow<'static, __pool::__private::str> {
            __pool::__private::Into::into(#name)
        }
    })
}
