"""For each coding exercise: an answer in a student's style, and the usual mistakes.

A mistake is the text to find, its replacement, and words that the message must have.
"""

ANSWERS = {
    "The perceptron": (
        """
def perceptron(X, y, theta, epochs):
    for epoch in range(epochs):
        for i, (x, label) in enumerate(zip(X, y)):
            if label * np.dot(theta, x) <= 0:
                theta += label * x
                yield i, theta
""",
        ("<= 0", "< 0", "It stops after 0 yields"),
        ("+= label", "-= label", "wrong sign"),
    ),
    "The hinge loss": (
        """
def hinge_gradient(X, y, theta):
    margins = y * X.dot(theta)
    inside = margins < 1
    return np.mean(np.maximum(0, 1 - margins)), -(y[inside] @ X[inside]) / len(y)
""",
        (" / len(y)", "", "a sum in place of a mean"),
        ("margins < 1", "margins < 0", "the right answer is"),
    ),
    "Logistic regression": (
        """
def logistic_gradient(X, y, theta):
    p = 1 / (1 + np.exp(-y * (X @ theta)))
    return -np.log(p).mean(), ((p - 1) * y) @ X / len(X)
""",
        ("(p - 1)", "(1 - p)", "wrong sign"),
    ),
    "Naive Bayes": (
        """
def means_and_variances(X, y):
    classes = [X[y == k] for k in np.unique(y)]
    return np.array([c.mean(axis=0) for c in classes]), np.array([c.var(axis=0) for c in classes])

def posteriors(X, priors, means, variances):
    logs = -0.5 * ((X[:, None, :] - means) ** 2 / variances + np.log(variances)).sum(axis=2)
    joint = np.exp(logs - logs.max(axis=1, keepdims=True)) * priors
    return joint / joint.sum(axis=1, keepdims=True)
""",
        ("c.var(", "c.std(", "of value 2"),
        (" * priors", "", "the right answer is"),
    ),
    "Ridge regression on features": (
        """
def ridge(X, y, l2):
    I = np.eye(X.shape[1])
    I[-1, -1] = 0
    return np.linalg.inv(X.T @ X + len(X) * l2 * I) @ X.T @ y
""",
        ("I[-1, -1] = 0", "", "the right answer is"),
        ("X.T @ X", "X @ X.T", "(4, 4)"),
    ),
    "The squared error": (
        """
def squared_gradient(X, y, theta):
    error = X @ theta - y
    return (error**2).mean(), 2 * (X * error[:, None]).mean(axis=0)
""",
        ("2 * (X", "(X", "0.5 times the right one"),
    ),
    "Momentum": (
        """
def momentum(theta, g, m, eta, gamma):
    m = g + gamma * m
    return theta - eta * m, m
""",
        ("theta - eta", "theta + eta", "Its change to theta has the wrong sign"),
        ("eta * m, m", "eta * m", "should be 2 values"),
    ),
    "Back-propagation": (
        """
def backward_pass(weights, inputs, slopes, delta):
    dW, db = [], []
    for k in range(len(weights) - 1, -1, -1):
        dW.append(inputs[k].T.dot(delta))
        db.append(np.sum(delta, axis=0))
        if k:
            delta = delta.dot(weights[k].T) * slopes[k - 1]
    return dW[::-1], db[::-1]
""",
        (" * slopes[k - 1]", "", "the right answer is"),
        ("dW[::-1]", "dW", "should have the shape"),
        ("np.sum", "np.mean", "a mean in place of a sum"),
    ),
    "A Bayesian update": (
        """
def normal_posterior(Q, N, mean, spread, noise):
    variance = 1 / (1 / spread**2 + N / noise**2)
    return variance * (mean / spread**2 + Q * N / noise**2), np.sqrt(variance)
""",
        ("np.sqrt(variance)", "variance", "of value 2"),
    ),
    "Value iteration": (
        """
def bellman_update(T, R, V, gamma):
    return [max(R[s, a] + gamma * T[s, a] @ V for a in range(R.shape[1])) for s in range(len(V))]
""",
        ("gamma * ", "", "the right answer is"),
    ),
    "Q-learning": (
        """
def q_update(Q, s, a, r, s2, alpha, gamma):
    return (1 - alpha) * Q[s][a] + alpha * (r + gamma * max(Q[s2]))
""",
        ("max(Q[s2])", "Q[s2][a]", "the right answer is"),
        ("(1 - alpha) * ", "", "the right answer is"),
    ),
    "Convolution and pooling": (
        """
def convolve_2d(x, W, b, stride):
    h, w = W.shape
    rows, columns = range(0, len(x) - h + 1, stride), range(0, len(x[0]) - w + 1, stride)
    return np.array([[np.sum(x[i:i + h, j:j + w] * W) + b for j in columns] for i in rows])

def max_pool_2d(a, height, width):
    r, c = len(a) // height, len(a[0]) // width
    return a[:r * height, :c * width].reshape(r, height, c, width).max(axis=(1, 3))
""",
        ("* W)", "* W[::-1, ::-1])", "the right answer is"),
        ("1, stride), range", "1), range", "should have the shape"),
        (".max(", ".mean(", "the right answer is"),
    ),
    "A recurrent cell": (
        """
def rnn_cell(x, s, W, U, b):
    return np.tanh(b + np.dot(s, U) + np.dot(x, W))
""",
        ("(s, U)", "(s, U.T)", "the right answer is"),
        ("b + ", "", "the right answer is"),
    ),
    "Attention": (
        """
def attention(Q, K, V, allowed):
    odds = np.exp(Q @ np.swapaxes(K, -1, -2) / np.sqrt(K.shape[3])) * allowed
    weights = odds / odds.sum(axis=3, keepdims=True)
    return weights @ V, weights
""",
        (" / np.sqrt(K.shape[3])", "", "the right answer is"),
        (" * allowed", "", "the right answer is"),
    ),
    "Alternating least squares": (
        """
def als_update(V, r, l2):
    X = V.copy()
    X[:, 0] = 1
    return ridge(X, r - V[:, 0], l2)
""",
        (" - V[:, 0]", "", "the right answer is"),
    ),
    "Nearest neighbours": (
        """
def nearest_vote(X, Y, x, k, p, by_distance):
    order = np.argsort(((X - x) ** 2).sum(axis=1))
    return Y[order[:k]].mean(axis=0)
""",
        (".mean(", ".sum(", "a sum in place of a mean"),
        ("[:k]", "[-k:]", "the right answer is"),
        ("[:k]", "[1:k + 1]", "the right answer is"),
    ),
    "A tree's split": (
        """
def best_split(X, Y, criterion, min_leaf):
    cuts = []
    for j in range(X.shape[1]):
        v = sorted(set(X[:, j]))
        for a, b in zip(v, v[1:]):
            sides = Y[X[:, j] <= a], Y[X[:, j] > a]
            cuts.append((sum(len(s) * impurity(s, criterion) for s in sides), -j, -(a + b) / 2))
    if cuts:
        cost, j, threshold = min(cuts)
        return -j, -threshold

def impurity(Y, criterion):
    p = Y.sum(axis=0) / len(Y)
    return np.sum(p * (1 - p))
""",
        ("len(s) * ", "", "the right answer is"),
        ("np.sum(p * (1 - p))", "np.sum(p * p)", "the right answer is"),
    ),
    "k-means": (
        """
def assign(X, centres):
    return [np.argmin([np.linalg.norm(x - c) for c in centres]) for x in X]

def move(X, z, k):
    return np.array([X[z == j].mean(axis=0) for j in range(k)])
""",
        ("argmin", "argmax", "the right answer is"),
        ("mean(axis=0)", "mean()", "should have the shape (4, 2)"),
    ),
}
