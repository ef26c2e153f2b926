"""Planners and agents as a textbook's code has them: plain loops, with PyTorch for the networks.

A planner takes a sparse T, (S · A, S), and R, (S, A). An agent takes a `World`, and counts its moves.
"""

import random
from bisect import bisect
from collections import Counter

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

GAMMA, EPSILON, ALPHA, MAX_MOVES = 0.95, 0.1, 0.15, 200


def matrices(mdp):
    chances, successors, _ = mdp.outcomes
    s, a, k = np.nonzero(chances * (successors < mdp.states))
    places = s * mdp.actions + a, successors[s, a, k]
    return csr_array((chances[s, a, k], places), shape=(mdp.allowed.size, mdp.states)), mdp.rewards


def sweep(combine, T, R):
    V, change = np.zeros(len(R)), np.inf
    while change * GAMMA / (1 - GAMMA) > 1e-8:
        before, V = V, combine(R + GAMMA * (T @ V).reshape(R.shape), axis=1)
        change = abs(V - before).max()
    return V


def policy_iteration(T, R):
    states, policy = np.arange(len(R)), np.zeros(len(R), int)
    while True:
        V = spsolve((eye_array(len(R)) - GAMMA * T[states * R.shape[1] + policy]).tocsc(), R[states, policy])
        Q = R + GAMMA * (T @ V).reshape(R.shape)
        if not (better := Q.max(axis=1) > Q[states, policy] + 1e-10).any():
            return V
        policy = np.where(better, Q.argmax(axis=1), policy)


class World:
    """It has one start. The state `states` is the end."""

    def __init__(self, mdp):
        chances, successors, rewards = mdp.outcomes
        self.sums = np.where(chances.cumsum(axis=2) > 1 - 1e-9, 1, chances.cumsum(axis=2)).tolist()
        self.successors, self.rewards, self.ends = successors.tolist(), rewards.tolist(), mdp.ends.tolist()
        self.start, self.states, self.actions = int(mdp.start.argmax()), mdp.states, mdp.actions

    def step(self, s, a):
        k = bisect(self.sums[s][a], random.random())
        return self.rewards[s][a][k], self.successors[s][a][k]

    def episode(self, choose):
        s = self.start
        for _ in range(MAX_MOVES):
            r, s2 = self.step(s, a := choose(s))
            yield s, a, r, s2
            if self.ends[s := s2]:
                return


def epsilon_greedy(values):
    return int(random.random() * len(values)) if random.random() < EPSILON else values.index(max(values))


def temporal_difference(world, episodes, on_policy=False, planning=0):
    Q, moves, seen = [[0.0] * world.actions for _ in range(world.states + 1)], 0, []
    for _ in range(episodes):
        s, a = world.start, epsilon_greedy(Q[world.start])
        for _ in range(MAX_MOVES):
            r, s2 = world.step(s, a)
            a2 = epsilon_greedy(Q[s2]) if on_policy else None
            Q[s][a] += ALPHA * (r + GAMMA * (Q[s2][a2] if on_policy else max(Q[s2])) - Q[s][a])
            if planning:
                seen.append((s, a, r, s2))
                for then, did, paid, reached in random.choices(seen, k=planning):
                    Q[then][did] += ALPHA * (paid + GAMMA * max(Q[reached]) - Q[then][did])
            moves += 1
            if world.ends[s2]:
                break
            s, a = s2, a2 if on_policy else epsilon_greedy(Q[s2])
    return moves


def model_based(world, episodes):
    """It plans after each episode and after every 50 moves."""
    Q, counts = np.zeros((world.states + 1, world.actions)), Counter()
    tries, paid = np.zeros((2, Q.size))

    def plan():
        pairs, successors = np.array(list(counts)).T
        chances, R = np.array(list(counts.values())) / tries[pairs], paid / np.maximum(tries, 1)
        V = Q.max(axis=1)
        for _ in range(100):
            Q.flat = R + GAMMA * np.bincount(pairs, chances * V[successors], Q.size)
            before, V = V, Q.max(axis=1)
            if abs(V - before).max() <= 1e-6:
                break

    for _ in range(episodes):
        for length, (s, a, r, s2) in enumerate(world.episode(lambda s: epsilon_greedy(Q[s].tolist())), 1):
            pair = s * world.actions + a
            counts[pair, s2] += 1
            tries[pair] += 1
            paid[pair] += r
            if length % 50 == 0 or world.ends[s2]:
                plan()
    return int(tries.sum())


def actor_critic(world, episodes):
    theta, V, moves = np.zeros((world.states + 1, world.actions)), np.zeros(world.states + 1), 0
    for _ in range(episodes):
        pi = np.exp(theta - theta.max(axis=1, keepdims=True))
        pi /= pi.sum(axis=1, keepdims=True)
        sums = pi.cumsum(axis=1)[:, :-1]
        played = world.episode(lambda s, sums=sums: bisect(sums[s].tolist(), random.random()))
        s, a, r, s2 = map(np.array, zip(*played, strict=True))
        errors, gradient = r + GAMMA * V[s2] - V[s], np.zeros_like(theta)
        np.add.at(gradient, s, errors[:, None] * (np.eye(world.actions)[a] - pi[s]))
        theta += gradient / max(np.linalg.norm(gradient), 1)
        V += 0.1 * np.bincount(s, errors, len(V)) / np.maximum(np.bincount(s, minlength=len(V)), 1)
        moves += len(s)
    return moves


class QNetwork:
    def __init__(self, world):
        import torch

        self.inputs, self.goes_on = torch.eye(world.states + 1), 1 - torch.tensor(world.ends).float()
        layers = torch.nn.Linear(world.states + 1, 64), torch.nn.ReLU(), torch.nn.Linear(64, world.actions)
        self.network = torch.nn.Sequential(*layers)
        self.adam = torch.optim.Adam(self.network.parameters(), 0.003)

    def choose(self, s):
        return epsilon_greedy(self.network(self.inputs[s]).tolist())

    def fit(self, moves, updates):
        import torch

        s, a, r, s2 = map(torch.tensor, zip(*moves, strict=True))
        with torch.no_grad():
            y = r + GAMMA * self.goes_on[s2] * self.network(self.inputs[s2]).max(dim=1).values
        for _ in range(updates):
            self.adam.zero_grad()
            ((self.network(self.inputs[s]).gather(1, a[:, None])[:, 0] - y) ** 2).mean().backward()
            self.adam.step()


def deep_q(world, episodes):
    Q, memory = QNetwork(world), []
    for _ in range(episodes):
        for move in world.episode(Q.choose):
            memory.append(move)
            Q.fit(random.choices(memory, k=128), 1)
    return len(memory)


def fitted_q(world, episodes):
    """Its work is in the refits, so it returns the number of episodes."""
    Q, latest = QNetwork(world), {}
    for _ in range(episodes):
        latest |= {move[:2]: move for move in world.episode(Q.choose)}
        Q.fit(list(latest.values()), 40 * -(-len(latest) // 256))
    return episodes
