//! Finding a pool by name.

use std::any::{TypeId, type_name};
use std::collections::HashMap;

use pool_core::{Pool, Poolable, registry};

use crate::fixture::{empty_registry, listed, strings};

mod land {
    #[derive(pool_core::Poolable)]
    pub struct Mine;
}

mod sea {
    #[derive(pool_core::Poolable)]
    pub struct Mine;
}

#[derive(Poolable)]
struct Torpedo;

fn type_found_by(name: &str) -> TypeId {
    registry::find_by_name(name).unwrap().object_type_id()
}

#[test]
fn the_full_name_or_a_unique_short_one_finds_a_pool() {
    let _turn = empty_registry();
    assert_eq!(
        type_found_by(type_name::<sea::Mine>()),
        TypeId::of::<sea::Mine>()
    );
    assert_eq!(type_found_by("Torpedo"), TypeId::of::<Torpedo>());
}

#[test]
fn module_paths_are_dropped_inside_generic_arguments_too() {
    fn is_found_by<T: Poolable>(name: &str) {
        registry::register::<T>();
        assert_eq!(type_found_by(name), TypeId::of::<T>());
    }

    let _turn = empty_registry();
    is_found_by::<Vec<Torpedo>>("Vec<Torpedo>");
    is_found_by::<Vec<(Torpedo, [String; 2])>>("Vec<(Torpedo, [String; 2])>");
    is_found_by::<Vec<fn(Torpedo) -> String>>("Vec<fn(Torpedo) -> String>");
    is_found_by::<HashMap<String, Vec<Torpedo>>>("HashMap<String, Vec<Torpedo>>");
}

#[test]
fn an_ambiguous_name_gets_an_error_with_the_matches() {
    let _turn = empty_registry();
    let error = registry::find_by_name("Mine").unwrap_err();
    let matches = [type_name::<land::Mine>(), type_name::<sea::Mine>()];
    assert!(error.is_ambiguous() && error.name() == "Mine");
    assert_eq!(error.candidates(), matches);
    assert!(matches.iter().all(|name| error.to_string().contains(name)));
}

#[test]
fn an_unknown_name_gets_an_error_with_every_pool() {
    let _turn = empty_registry();
    for name in ["Torpedoes", "torpedo", "Torp", "", "::", "<é>::"] {
        let error = registry::find_by_name(name).unwrap_err();
        assert!(!error.is_ambiguous());
        assert_eq!(error.candidates().len(), registry::pools().len());
        let message = error.to_string();
        assert!(message.contains(&format!("`{name}`")) && message.contains(type_name::<Torpedo>()));
    }
}

#[test]
fn a_full_name_wins_over_a_short_one_unless_two_pools_have_it() {
    let _turn = empty_registry();
    let _first = listed(strings("Torpedo"));
    assert_eq!(type_found_by("Torpedo"), TypeId::of::<String>());
    let _second = listed(strings("Torpedo"));
    assert!(
        registry::find_by_name("Torpedo")
            .unwrap_err()
            .is_ambiguous()
    );
}

#[test]
fn a_renamed_type_is_found_by_both_names() {
    #[derive(Poolable)]
    #[pool(name = "depth charges")]
    struct Charge;

    let _turn = empty_registry();
    assert_eq!(
        ["depth charges", "Charge"].map(type_found_by),
        [TypeId::of::<Charge>(); 2]
    );
}

#[test]
fn a_pool_of_ones_own_does_not_hide_the_process_wide_one_of_its_type() {
    let _turn = empty_registry();
    let own = listed(Pool::<Torpedo>::builder());
    let _held = own.acquire();
    for name in ["Torpedo", type_name::<Torpedo>()] {
        assert_eq!(registry::find_by_name(name).unwrap().stats().in_use, 0);
    }
}

#[test]
fn a_registered_generic_type_has_its_name_before_its_first_use() {
    #[derive(Poolable)]
    #[pool(name = "salvos")]
    struct Salvo<T>(Vec<T>);

    let _turn = empty_registry();
    registry::register::<Salvo<u8>>();
    assert_eq!(type_found_by("salvos"), TypeId::of::<Salvo<u8>>());
}
