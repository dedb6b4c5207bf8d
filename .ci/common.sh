# Sourced by the scripts in this folder.

# The tests that are repeated for each way of building the engine.
ENGINE_TESTS=(--test pool --test stress --test fixed)

step() {
    printf '\n=== %s (%s)\n' "$1" "$(date +%T)"
}
