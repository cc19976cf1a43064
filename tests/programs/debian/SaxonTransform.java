// Saxon runs an XSLT 3.0 stylesheet and an XQuery.
// classpath: Saxon-HE.jar
// apt: libsaxonhe-java
import java.io.StringReader;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.*;

public class SaxonTransform {
    public static void main(String[] args) throws Exception {
        Processor saxon = new Processor(false);
        StringBuilder orders = new StringBuilder("<orders>");
        for (int i = 0; i < 300; i++) {
            orders.append("<order drink='d%d' price='%d.25' day='2020-02-%02d'/>".formatted(i % 4, i % 7, i % 28 + 1));
        }
        XdmNode document = saxon.newDocumentBuilder().build(new StreamSource(new StringReader(orders + "</orders>")));
        saxon.newXsltCompiler().compile(new StreamSource(new StringReader("""
            <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
              <xsl:output indent="yes"/>
              <xsl:template match="orders"><totals>
                <xsl:for-each-group select="order" group-by="@drink">
                  <xsl:sort select="sum(current-group()/@price)" order="descending"/>
                  <total of="{@drink}" since="{format-date(@day, '[D1o] [MNn]')}">{sum(current-group()/@price)}</total>
                </xsl:for-each-group>
              </totals></xsl:template>
            </xsl:stylesheet>"""))).load30().applyTemplates(document, saxon.newSerializer(System.out));
        XQueryEvaluator query = saxon.newXQueryCompiler()
                .compile("string-join(for $o in //order[@price > 6][position() < 4] return replace($o/@day, '-', '/'), ' ')").load();
        query.setContextItem(document);
        System.out.println(query.evaluateSingle().getStringValue());
    }
}
