/* The points of a stream as numbers, sorted into spaces whose points can be compared. */
#ifndef CLUSTER_CLOUD_H
#define CLUSTER_CLOUD_H

#include "dbscan.h"
#include "lib/map.h"
#include "lib/tsv.h"

/* The points of a space that should agree. */
typedef struct {
    const char *name; /* an opcode, a tab, and a config or a class; "" for none */
    size_t count;     /* of its points that are not noise */
    size_t cluster;   /* its own; under DBSCAN, until it has one, the label of its last point */
    double *sums;     /* of their coordinates */
    bool is_unstable;
} Family;

/* The points of one mode and CPU that have the same measurement keys. */
typedef struct {
    size_t dims, count, nfamilies;
    char **keys;    /* in the order of the space's first point */
    double *coords; /* dims per point */
    size_t coords_capacity;
    size_t *rows; /* per point: its row in the stream */
    Family **families;
} Space;

typedef struct {
    char *fields;   /* one after another */
    Family *family; /* NULL if the run failed, or a value is missing, negative or not finite */
    size_t cluster; /* or DBSCAN_NOISE */
} Row;

/* It owns its rows, spaces and families. */
typedef struct {
    Row *rows;
    size_t count;
    size_t nclusters; /* numbers go on from one space to the next */
    Map spaces;   /* by mode, CPU and sorted keys: a Space; in the order of their first points */
    Map layouts;  /* by mode, CPU and keys in a row's order: where that row's values go */
    Map families; /* by name and space */
    Arena arena;
    Buf list, name;
    int mode, cpu, error, value, measurements, opcode, detail; /* columns */
} Cloud;

/* Families go by opcode, and by class or else by config. Dies if the stream lacks a column. */
void cloud_open(Cloud *cloud, const Tsv *in, bool by_class);
/* Adds the current row. */
void cloud_add(Cloud *cloud, const Tsv *in);
void cloud_close(Cloud *cloud);

/* DBSCAN; then each family that lies in several clusters moves to an unstable one of its own.
 * It leaves the space's coordinates in another order. */
void assign_by_density(Cloud *cloud, Space *space, double epsilon, size_t min_points);
/* A cluster per family, unstable unless every point is within epsilon / 2 of the centroid. */
void assign_by_family(Cloud *cloud, Space *space, double epsilon);

#endif
