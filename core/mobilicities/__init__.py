"""Mobilicities: trips from tower events, the waypoints matrix, and its non-negative factors.

After Graells-Garrido, Caro and Parra, "Toward Finding Latent Cities with Non-Negative Matrix
Factorization".
"""
