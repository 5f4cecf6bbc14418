print("hi")


def oldest(v):
    return v[1][0]
