fusions! {
    Move NONE, Move NONE;
}
