"""What the terms in the legends and charts of ratings mean."""

TERMS = {
    "rated": "A rating that the model learns from, from blue for the lowest to orange for the highest.",
    "predicted": "The model's prediction, in paler colours. Point at a cell to see its sum.",
    "held out": "A test rating. The cell shows the prediction, and its corner has the true rating's colour.",
    "chosen": "The selected cell. The keyboard, the data panel and the inspectors work on it.",
    "best unseen": "The items that the chosen user has not rated and is predicted to like most.",
    "taste": "The strongest of the tastes that were planted in the sample. The model never sees them.",
    "planted": "The factors that the sample was generated from, rotated and scaled to match the model's.",
    "users": "Each user's factors u. A user likes the items that lie in their own direction.",
    "items": "Each item's factors v. The same users like items that lie in the same direction.",
    "last move": "How this step changed the factors.",
    "objective": "The sum of the squared errors, plus λ times the squares of the offsets and factors.",
}
