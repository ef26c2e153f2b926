"""What the terms in the keys and charts of ratings mean."""

TERMS = {
    "rated": "A rating that the model learns from, from blue for the lowest to orange for the highest.",
    "predicted": "The model's guess, in the same colours but pale. Point at a cell for its sum.",
    "held out": "A test: the cell shows the prediction, and its corner the colour of the true rating.",
    "chosen": "The cell that the keys, the data panel and the inspectors are about.",
    "best unseen": "The items that the chosen user has not rated and is predicted to like most.",
    "taste": "The strongest of the tastes that were planted in the sample. The model never sees them.",
    "planted": "The factors that the sample was generated from, turned and scaled to match the model's.",
    "users": "Each user's factors u. A user likes the items that lie in their own direction.",
    "items": "Each item's factors v. Items that lie in the same direction please the same users.",
    "last move": "How this step changed the factors.",
    "objective": "The sum of the squared errors, plus λ times the squares of the offsets and factors.",
}
