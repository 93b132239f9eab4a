-- A schema with every common kind of object, for PostgresMoveTest. It needs the roles mover_owner and mover_reader.
CREATE SCHEMA store AUTHORIZATION mover_owner;
COMMENT ON SCHEMA store IS 'It''s; here
-- Name: not an entry; Type: TABLE; Schema: store; Owner: -';
CREATE EXTENSION btree_gist;
CREATE EXTENSION citext;
CREATE COLLATION store.bytewise (locale = 'C');
CREATE TYPE store.mood AS ENUM ('low', 'high');
CREATE TYPE store.unused AS ENUM ('never');
CREATE TYPE store.place AS (street text, number int);
CREATE TYPE store.span AS RANGE (subtype = float8);
CREATE FUNCTION store.is_even(int) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT $1 % 2 = 0';
CREATE FUNCTION store.squeezed(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS $body$
BEGIN
    -- $$ and ; mean nothing here.
    RETURN replace($1, ' ', '');
END $body$;
CREATE DOMAIN store.even AS int DEFAULT 2 NOT NULL CHECK (store.is_even(VALUE));
CREATE DOMAIN store.year AS int CHECK (VALUE > 1900);
CREATE SEQUENCE store.ticket START 10 INCREMENT 5 MAXVALUE 1000 CYCLE;
CREATE SEQUENCE store.shared;

CREATE TABLE store.customer(
    id serial PRIMARY KEY,
    name text COLLATE store.bytewise NOT NULL CHECK (store.squeezed(name) <> ''),
    email citext UNIQUE,
    mood store.mood DEFAULT 'low',
    home store.place,
    pairs store.even,
    born store.year,
    code text DEFAULT store.squeezed('a b'),
    touched int,
    photo oid,
    short text GENERATED ALWAYS AS (store.squeezed(name)) STORED
) WITH (fillfactor = 70, toast.autovacuum_enabled = false);
ALTER TABLE store.customer OWNER TO mover_owner;
ALTER TABLE store.customer ALTER name SET STATISTICS 500, ALTER code SET STORAGE EXTERNAL, ALTER born SET (n_distinct = 50);
CREATE UNIQUE INDEX customer_squeezed ON store.customer (store.squeezed(name));
CREATE INDEX customer_happy ON store.customer (born DESC) INCLUDE (code) WHERE mood = 'high';
ALTER TABLE store.customer CLUSTER ON customer_pkey;
CREATE STATISTICS store.customer_pairs ON pairs, born FROM store.customer;
COMMENT ON COLUMN store.customer.name IS 'As spelt';
ALTER TABLE store.customer ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own ON store.customer TO mover_reader USING (mood = 'high');
GRANT USAGE ON SCHEMA store TO mover_reader;
GRANT SELECT, UPDATE (name) ON store.customer TO mover_reader;
REVOKE EXECUTE ON FUNCTION store.is_even FROM PUBLIC;
ALTER DEFAULT PRIVILEGES IN SCHEMA store GRANT SELECT ON TABLES TO mover_reader;

CREATE TABLE "Former Name"(id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    customer int REFERENCES store.customer ON DELETE CASCADE DEFERRABLE, room int, during int4range, lenient int,
    number bigint DEFAULT nextval('store.shared'), EXCLUDE USING gist (room WITH =, during WITH &&));
ALTER TABLE "Former Name" RENAME TO "Booking";

CREATE TABLE payment(id int, day date, customer int REFERENCES store.customer, amount numeric(8, 2),
    PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE payment_old PARTITION OF payment FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
CREATE TABLE payment_new PARTITION OF payment (amount DEFAULT 1 CHECK (amount > 0)) DEFAULT;
CREATE INDEX payment_amount ON payment (amount);
ALTER INDEX payment_new_amount_idx RENAME TO newest_amounts;
CREATE INDEX only_old ON payment_old (customer);

CREATE TABLE event(id int PRIMARY KEY, at timestamptz DEFAULT now() CHECK (at > '2000-01-01Z'));
CREATE TABLE alarm(loudness int, PRIMARY KEY (id)) INHERITS (event);
CREATE TABLE address OF store.place (PRIMARY KEY (street));
CREATE TABLE log(line text);
CREATE UNLOGGED TABLE cache(key text PRIMARY KEY, customer int REFERENCES store.customer);

CREATE FUNCTION store.touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.touched = 7; RETURN NEW; END';
CREATE TRIGGER touch BEFORE INSERT OR UPDATE ON store.customer FOR EACH ROW EXECUTE FUNCTION store.touch();
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.log VALUES (TG_OP); RETURN NULL; END';
CREATE TRIGGER note AFTER INSERT ON event FOR EACH ROW EXECUTE FUNCTION note();
ALTER TABLE event ENABLE ALWAYS TRIGGER note;
CREATE TRIGGER silent AFTER DELETE ON event EXECUTE FUNCTION note();
ALTER TABLE event DISABLE TRIGGER silent;
CREATE PROCEDURE tidy() LANGUAGE sql AS 'DELETE FROM public.log';
CREATE AGGREGATE store.glued(text) (sfunc = textcat, stype = text);
CREATE OPERATOR store.## (rightarg = int, function = store.is_even);
CREATE FUNCTION store.street(store.place) RETURNS text LANGUAGE sql AS 'SELECT $1.street';
CREATE CAST (store.place AS text) WITH FUNCTION store.street(store.place);
CREATE TEXT SEARCH CONFIGURATION store.words (COPY = simple);
CREATE VIEW happy WITH (security_barrier) AS SELECT id, name FROM store.customer WHERE mood = 'high';
CREATE VIEW spending AS
    SELECT c.id, c.name, sum(amount) FROM store.customer c JOIN payment ON customer = c.id GROUP BY c.id;
CREATE RULE two AS ON DELETE TO happy DO INSTEAD (INSERT INTO log VALUES ('a'); INSERT INTO log VALUES ('b'));
CREATE MATERIALIZED VIEW totals AS SELECT sum(sum) FROM spending;
CREATE UNIQUE INDEX ON totals (sum);
CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
CREATE EVENT TRIGGER watch ON sql_drop EXECUTE FUNCTION watch();
CREATE PUBLICATION theirs FOR TABLE event WITH (publish = 'insert');

INSERT INTO store.customer(name, email, born, photo) VALUES ('Ann B', 'Ann@example.com', 1990, lo_from_bytea(0, 'deed'));
INSERT INTO "Booking"(customer, room, during, lenient) VALUES (1, 1, '[1,3)', -5);
ALTER TABLE "Booking" ADD CHECK (lenient > 0) NOT VALID, ADD FOREIGN KEY (lenient) REFERENCES event NOT VALID;
INSERT INTO payment VALUES (1, '2020-02-02', 1, 5), (2, '2025-02-02', 1, 7);
INSERT INTO event VALUES (1);
INSERT INTO alarm(id, loudness) VALUES (2, 11);
INSERT INTO cache VALUES ('k', 1);
REFRESH MATERIALIZED VIEW totals;
SELECT nextval('store.ticket');
DO 'BEGIN EXECUTE format(''ALTER DATABASE %I SET search_path = "$user", store, public'', current_database()); END';
