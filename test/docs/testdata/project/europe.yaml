tags: {area: europe}
